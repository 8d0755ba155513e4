-- What follows the mouse: the selection box, the ring of an order, and the preview of a building.

-- @draw
SELECT 'rect' AS shape, min(from_x, :pointer_x) AS x, min(from_y, :pointer_y) AS y,
  abs(from_x - :pointer_x) AS w, abs(from_y - :pointer_y) AS h, column1 AS stroke, column2 AS color
FROM hand, (VALUES (NULL, '#d4ffa830'), (1.5, '#eaffd0')) WHERE drag = 'box';

SELECT 'sprite' AS shape, 'effects' AS image, 4 AS frame, x, y, 70 - 110 * age AS w, 44 - 70 * age AS h, color FROM ping;

-- The preview is green where the rules would take it. One that has been put down stays pale until its input arrives.
WITH ghost AS (
  SELECT name, x, y, size, radius, iif(problem IS NULL, '#a8ff90', '#ff7066') AS color FROM hand CROSS JOIN plot ON name = placing
  WHERE player_id = :player AND row = round(:pointer_y / 64) AND col = round(:pointer_x / 64)
  UNION ALL
  SELECT name, x, y, size, radius, '#ffffff' FROM pending JOIN kind ON name = data WHERE action = 'build')
SELECT 'sprite' AS shape, 'effects' AS image, 4 AS frame, x, y + radius / 4 AS y, 3.2 * radius AS w, 2 * radius AS h, color FROM ghost
UNION ALL
SELECT 'sprite', name, value, x, y - size / 4, size, size, color || 'c8' FROM ghost, generate_series(2, 3) WHERE name <> 'mine';
