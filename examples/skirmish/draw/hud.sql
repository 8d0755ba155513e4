-- The strip at the top: gold, units, time and a pause button. A spectator gets the size of both armies.

-- @local
CREATE TEMP VIEW army AS SELECT seat, team FROM Body WHERE kind IN (SELECT id FROM kind WHERE speed > 0);
CREATE TEMP VIEW gauge(x, icon, color, amount) AS
SELECT 480, 3, '#ffcf45', gold FROM me WHERE phase = 'battle' AND seat NOT NULL
UNION ALL
SELECT 600, 5, '#fff6dc', (SELECT count(*) FROM army WHERE seat = me.seat) FROM me WHERE phase = 'battle' AND seat NOT NULL
UNION ALL
SELECT 360 + 120 * id, 5, team.color, (SELECT count(*) FROM army WHERE army.team = id)
FROM me, team WHERE phase = 'battle' AND seat IS NULL;

-- @draw
SELECT 'sprite' AS shape, 1 AS screen, 'strip' AS image, 640 AS x, 32 AS y, 380 AS w, 48 AS h, 'nothing' AS action
FROM match WHERE phase = 'battle';
SELECT 'sprite' AS shape, 1 AS screen, 'effects' AS image, icon AS frame, x, 32 AS y, 30 AS w, 30 AS h FROM gauge;
SELECT 'text' AS shape, 1 AS screen, x + 20 AS x, 21 AS y, 24 AS h, color, amount AS text FROM gauge;
SELECT 'text' AS shape, 1 AS screen, 'right' AS align, 770 AS x, 21 AS y, 24 AS h, '#c9c4d8' AS color,
  printf('%d:%02d', (uptime - since) / 60, (uptime - since) % 60) AS text FROM match, time WHERE phase = 'battle';

-- Two bars, and a clear rect that takes the click.
SELECT 'rect' AS shape, 1 AS screen, column1 AS x, 23 AS y, column2 AS w, 18 AS h, 'pause' AS action,
  iif(:paused, '#ffcf45', '#c9c4d8') || column3 AS color
FROM me, (VALUES (784, 32, '00'), (792, 6, 'ff'), (802, 6, 'ff')) WHERE phase = 'battle' AND seat NOT NULL;
