-- Arrows, sparks and smoke. None has any state: each follows from the age of a row.

-- @draw
-- An arrow flies in an arc, with t from 0 to 1.
SELECT 'sprite' AS shape, 'effects' AS image, 0 AS frame, id, 28 AS w, 28 AS h,
  x + t * (to_x - x) AS x, y - 16 + t * (to_y - y) - 120 * t * (1 - t) AS y, atan2(to_y - y - 120 * (1 - 2 * t), to_x - x) AS angle
FROM (SELECT *, (uptime - at) / (lands_at - at) AS t FROM time, blow), nearby
WHERE weapon = 'bow' AND to_x BETWEEN west AND east AND to_y BETWEEN north AND south;

SELECT 'sprite' AS shape, 'effects' AS image, 1 AS frame, entity_id AS id, x + radius * sin(40 * hurt_at) AS x, y - 18 AS y,
  24 - 90 * (uptime - hurt_at) AS w, 24 - 90 * (uptime - hurt_at) AS h, 7 * hurt_at AS angle
FROM time CROSS JOIN in_view WHERE hurt_at > uptime - 0.2;

-- A ring of dust where something has fallen or been made.
SELECT 'sprite' AS shape, 'effects' AS image, 2 AS frame, 8 * id + value AS id,
  x + spread * sqrt(t) * cos(value * 1.26 + id) AS x, y - 12 - 14 * t + 0.6 * spread * sqrt(t) * sin(value * 1.26 + id) AS y,
  spread * (1.1 - 0.6 * t) AS w, spread * (1.1 - 0.6 * t) AS h, printf('#fff6e6%02x', 230 * (1 - t * t)) AS color
FROM (SELECT *, (uptime - at) / 0.7 AS t, iif(what = 'ruin', 70, 17) AS spread FROM time CROSS JOIN event WHERE at > uptime - 0.7)
  CROSS JOIN nearby CROSS JOIN generate_series(1, 5)
WHERE what <> 'gold' AND x BETWEEN west AND east AND y BETWEEN north AND south;

-- A building that is badly hurt burns.
SELECT 'sprite' AS shape, 'effects' AS image, 2 AS frame, x + 0.5 * radius * sin(2.1 * value) + 16 * t AS x, y - 40 - 70 * t AS y,
  16 + 22 * t AS w, 16 + 22 * t AS h,
  printf('%s%02x', iif(t < 0.15, '#ffd24a', iif(t < 0.35, '#ff8a3c', '#57506a')), 240 * (1 - t)) AS color
FROM (
  SELECT x, y, radius, value, mod(0.7 * uptime + value / 9.0, 1) AS t
  FROM time, Building CROSS JOIN seen USING (entity_id) CROSS JOIN generate_series(1, 9) WHERE hp < max_hp / 2)
ORDER BY t DESC;

-- A coin leaps from each load that you bring home.
SELECT 'sprite' AS shape, 'effects' AS image, 3 AS frame, id, x, y - 44 - 30 * sqrt(uptime - at) AS y,
  20 * cos(9 * (uptime - at)) AS w, 20 AS h
FROM time, me CROSS JOIN event USING (seat) WHERE what = 'gold' AND at > uptime - 0.7;
