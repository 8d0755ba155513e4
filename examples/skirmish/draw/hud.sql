-- The HUD. A shape with an `action` is a button: a card gives the same action as its key.

-- @local
CREATE TEMP VIEW card AS
SELECT offer.*, 718 + 84 * kind + iif(made_by IS NULL, 10, 0) AS x, substr('ZXCVBN', kind, 1) AS key, me.color,
  (SELECT count(*) FROM training WHERE seat = me.seat AND name = offer.name)
    + (SELECT count(*) FROM pending WHERE action = 'train' AND data = offer.name) AS queued
FROM me CROSS JOIN offer USING (seat);

-- The selection, by kind.
CREATE TEMP VIEW portrait AS
SELECT name, size, count(*) AS n, sum(hp) AS hp, min(seat) AS owner, 304 + 84 * (row_number() OVER (ORDER BY kind) - 1) AS x
FROM selected GROUP BY kind ORDER BY kind LIMIT 5;

-- @draw
-- At the top: gold, army and time. A spectator gets the size of both armies.
SELECT 'sprite' AS shape, 1 AS screen, 'strip' AS image, 640 AS x, 32 AS y, 380 AS w, 48 AS h, 'nothing' AS action
FROM me WHERE phase = 'battle';
SELECT 'sprite' AS shape, 1 AS screen, 'effects' AS image, iif(seat IS NULL, 5, column2) AS frame, column1 AS x, 32 AS y, 30 AS w, 30 AS h
FROM me, (VALUES (480, 3), (600, 5)) WHERE phase = 'battle';
WITH army AS (SELECT seat, team FROM Body WHERE kind IN (SELECT id FROM kind WHERE speed > 0))
SELECT 'text' AS shape, 1 AS screen, 380 + 120 * team.id AS x, 20 AS y, 24 AS h,
  CASE WHEN me.seat IS NULL THEN team.color WHEN team.id = 1 THEN '#ffcf45' ELSE '#fff6dc' END AS color,
  CASE WHEN me.seat IS NULL THEN (SELECT count(*) FROM army WHERE army.team = team.id) WHEN team.id = 1 THEN gold
    ELSE (SELECT count(*) FROM army WHERE army.seat = me.seat) END AS text
FROM me, team WHERE phase = 'battle';
SELECT 'text' AS shape, 1 AS screen, 'right' AS align, 770 AS x, 20 AS y, 24 AS h, '#c9c4d8' AS color,
  printf('%d:%02d', (uptime - since) / 60, (uptime - since) % 60) AS text FROM match, time WHERE phase = 'battle';
SELECT 'rect' AS shape, 1 AS screen, column1 AS x, 23 AS y, column2 AS w, 18 AS h, 'pause' AS action,
  CASE WHEN column2 > 6 THEN '#00000000' WHEN :paused THEN '#ffcf45' ELSE '#c9c4d8' END AS color
FROM me, (VALUES (784, 32), (792, 6), (802, 6)) WHERE phase = 'battle' AND seat NOT NULL;

-- At the bottom: the selection on the left, and what can be bought on the right. Both are cards, so one query draws them.
WITH face AS MATERIALIZED (
  SELECT x, name, size, color, problem IS NULL AS lit, name AS action, key AS corner, nullif(queued, 0) AS badge,
    cost AS label, iif(problem IS NULL, '#ffcf45', '#8b86a0') AS ink,
    (SELECT max(progress) FROM training WHERE seat = card.seat AND name = card.name) AS progress
  FROM card
  UNION ALL
  SELECT x, name, size, (SELECT color FROM seat WHERE id = owner), TRUE, 'nothing', NULL, NULL,
    iif(n > 1, '× ' || n, hp || iif(owner = 0, '', ' hp')), '#fff6dc', NULL
  FROM portrait)
SELECT 'sprite' AS shape, 1 AS screen, 'card' AS image, 0 AS frame, x, 660 AS y, 80 AS w, 100 AS h, NULL AS color, action,
  NULL AS text, NULL AS align FROM face
UNION ALL
SELECT 'sprite', 1, 'glow', 0, x, 652, 76, 76,
  iif(abs(:screen_x - x) < 40 AND :screen_y > 610, '#ffe9a8c0', '#b9c8ff70'), NULL, NULL, NULL FROM face WHERE lit
UNION ALL
SELECT 'sprite', 1, name, value + iif(size > 100 AND name <> 'mine', 2, 0), x, iif(size > 100, 646, 650), iif(size > 100, 80, 104),
  iif(size > 100, 80, 104), ifnull(iif(value, color, NULL), '#ffffff') || iif(lit, 'ff', '70'), NULL, NULL, NULL
FROM face, generate_series(0, 1)
UNION ALL
SELECT 'rect', 1, NULL, NULL, x - 32, 680, 64 * progress, 3, '#8fe36b', NULL, NULL, NULL FROM face WHERE progress > 0
UNION ALL
SELECT 'text', 1, NULL, NULL, x, 685, NULL, 17, ink, NULL, label, 'center' FROM face
UNION ALL
SELECT 'text', 1, NULL, NULL, x - 31, 617, NULL, 14, '#c9c4d8', NULL, corner, 'left' FROM face WHERE corner NOT NULL
UNION ALL
SELECT 'text', 1, NULL, NULL, x + 31, 617, NULL, 14, '#8fe36b', NULL, '+' || badge, 'right' FROM face WHERE badge NOT NULL;
