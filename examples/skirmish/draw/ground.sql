-- The ground. Tiles are read only where they are in view, so a larger map would cost no more.

-- @draw
SELECT 'sprite' AS shape, 'grass' AS image, 384 * c.value + 192 AS x, 384 * r.value + 192 AS y, 384 AS w, 384 AS h
FROM generate_series(:view_y / 384, (:view_y + :view_h) / 384) AS r, generate_series(:view_x / 384, (:view_x + :view_w) / 384) AS c;

SELECT 'sprite' AS shape, column1 AS image, iif(column1 = 'road', road, water) AS frame,
  64 * col + 32 AS x, 64 * row + 32 AS y, 64 AS w, 64 AS h
FROM (VALUES ('road'), ('water')) CROSS JOIN generate_series(:view_y / 64, (:view_y + :view_h) / 64) CROSS JOIN tile ON row = value
WHERE col BETWEEN :view_x / 64 - 1 AND (:view_x + :view_w) / 64 AND frame > 0;

-- Glints drift down the river.
SELECT 'line' AS shape, 64 * row + col AS id, x - 8 + 22 * sin(7 * row + col) AS x, y + 12 * sin(uptime * 0.7 + row + 2 * col) AS y,
  14 AS w, 0 AS h, 1 AS r, printf('#ffffff%02x', 70 + 60 * cos(uptime * 0.7 + row + 2 * col)) AS color
FROM time, generate_series(:view_y / 64, (:view_y + :view_h) / 64 + 1) CROSS JOIN corner ON row = value
WHERE col BETWEEN :view_x / 64 - 1 AND (:view_x + :view_w) / 64 + 1 AND water = 2;

-- Rings spread from those who wade.
SELECT 'sprite' AS shape, 'effects' AS image, 4 AS frame, x, y - 1 AS y, 26 + 20 * t AS w, 13 + 10 * t AS h,
  printf('#ffffff%02x', 200 * (1 - t)) AS color
FROM (SELECT x, y, (tick + 7 * entity_id) % 20 / 20.0 AS t FROM time, in_view CROSS JOIN Walker USING (entity_id) WHERE wading);

-- The floor of a wood is dark.
SELECT 'sprite' AS shape, 'glow' AS image, x, y, 3.4 * r AS w, 3.4 * r AS h, '#1d4a3cb0' AS color FROM landmark WHERE what = 'wood';
SELECT 'sprite' AS shape, 'bridge' AS image, x, y, 240 AS w, 120 AS h FROM landmark WHERE what = 'bridge';
SELECT 'sprite' AS shape, 'litter' AS image, frame, x, y, 32 AS w, 32 AS h
FROM nearby CROSS JOIN scenery WHERE stands = 0 AND x BETWEEN west AND east AND y BETWEEN north AND south;

-- The fallen fade away.
SELECT 'sprite' AS shape, 'effects' AS image, 7 AS frame, x, y - 4 AS y, iif(id % 2, 24, -24) AS w, 24 AS h,
  printf('#ffffff%02x', min(max(8 - uptime + at, 0) * 80, 220)) AS color
FROM time, nearby CROSS JOIN event WHERE what = 'fall' AND x BETWEEN west AND east AND y BETWEEN north AND south;
