-- The cards at the bottom: the selection on the left, and what can be bought on the right.
-- A shape with an `action` is a button. A card gives the same action as its key.

-- @local
CREATE TEMP VIEW shop AS
SELECT offer.*, 718 + 84 * kind + iif(made_by IS NULL, 10, 0) AS x, substr('ZXCVBN', kind, 1) AS key, color,
  (SELECT count(*) FROM training WHERE seat = me.seat AND name = offer.name)
    + (SELECT count(*) FROM pending WHERE action = 'train' AND data = offer.name) AS queued,
  (SELECT max(progress) FROM training WHERE seat = me.seat AND name = offer.name) AS progress
FROM me CROSS JOIN offer USING (seat);

CREATE TEMP VIEW card(x, name, size, tint, lit, action, label, label_color) AS
SELECT x, name, size, color, problem IS NULL, name, cost, iif(problem IS NULL, '#ffcf45', '#8b86a0') FROM shop
UNION ALL
SELECT 220 + 84 * row_number() OVER (ORDER BY kind), name, size, (SELECT color FROM seat WHERE id = seat), TRUE, 'nothing',
  iif(count(*) > 1, '× ' || count(*), hp || iif(team > 0, ' hp', '')), '#fff6dc'
FROM selected GROUP BY kind;

-- @draw
SELECT 'sprite' AS shape, 1 AS screen, 'card' AS image, x, 660 AS y, 80 AS w, 100 AS h, action FROM card;
SELECT 'sprite' AS shape, 1 AS screen, 'glow' AS image, x, 652 AS y, 76 AS w, 76 AS h,
  iif(abs(:screen_x - x) < 40 AND :screen_y > 610, '#ffe9a8c0', '#b9c8ff70') AS color FROM card WHERE lit;
-- A building is shrunk to fit, and a unit enlarged.
SELECT 'sprite' AS shape, 1 AS screen, name AS image, iif(size > 160, 2, 0) + value AS frame,
  x, iif(size > 100, 650, 648) AS y, iif(size > 100, 76, 104) AS w, iif(size > 100, 76, 104) AS h,
  iif(value AND tint NOT NULL, tint, '#ffffff') || iif(lit, 'ff', '70') AS color FROM card CROSS JOIN generate_series(0, 1);
SELECT 'rect' AS shape, 1 AS screen, x - 32 AS x, 680 AS y, 64 * progress AS w, 3 AS h, '#8fe36b' AS color FROM shop WHERE progress > 0;

SELECT 'text' AS shape, 1 AS screen, 'center' AS align, x, 686 AS y, 17 AS h, label_color AS color, label AS text FROM card;
SELECT 'text' AS shape, 1 AS screen, x - 31 AS x, 618 AS y, 14 AS h, '#c9c4d8' AS color, key AS text FROM shop;
SELECT 'text' AS shape, 1 AS screen, 'right' AS align, x + 31 AS x, 618 AS y, 14 AS h, '#8fe36b' AS color, '+' || queued AS text
FROM shop WHERE queued > 0;
