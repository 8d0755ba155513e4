-- The minimap. It has no action of its own, since a drag needs the button's release: ui/camera.sql looks for the press.

-- @local
CREATE TEMP VIEW chart AS SELECT * FROM minimap, me WHERE phase <> 'lobby';

-- @draw
SELECT 'rect' AS shape, 1 AS screen, x0 - 4 AS x, y0 - 4 AS y, w + 8 AS w, h + 8 AS h, '#80b356' AS color FROM chart;
SELECT 'line' AS shape, 1 AS screen, x0 + x1 / scale AS x, y0 + y1 / scale AS y, (x2 - x1) / scale AS w, (y2 - y1) / scale AS h,
  min(r, 70) / scale AS r, iif(what = 'road', '#d3b27c', '#4fb0c4') AS color
FROM chart, course ORDER BY what;
SELECT 'circle' AS shape, 1 AS screen, x0 + x / scale AS x, y0 + y / scale AS y, r / scale AS r, '#3d8555' AS color
FROM chart, landmark WHERE what = 'wood' AND x BETWEEN 0 AND 2688 AND y BETWEEN 0 AND 1920;

-- Every third corner is enough for its fog.
SELECT 'sprite' AS shape, 1 AS screen, 'fog' AS image, nw.level + 3 * ne.level + 9 * sw.level + 27 * se.level AS frame,
  x0 + 16 * c.value / 3 + 8 AS x, y0 + 16 * r.value / 3 + 8 AS y, 16 AS w, 16 AS h, '#ffffffd0' AS color
FROM chart CROSS JOIN generate_series(0, 27, 3) AS r CROSS JOIN generate_series(0, 39, 3) AS c
  CROSS JOIN sight AS nw ON (nw.team, nw.row, nw.col) = (fog, r.value, c.value)
  CROSS JOIN sight AS ne ON (ne.team, ne.row, ne.col) = (fog, r.value, c.value + 3)
  CROSS JOIN sight AS sw ON (sw.team, sw.row, sw.col) = (fog, r.value + 3, c.value)
  CROSS JOIN sight AS se ON (se.team, se.row, se.col) = (fog, r.value + 3, c.value + 3)
WHERE fog NOT NULL AND frame < 80;

-- What has just been hurt blinks.
SELECT 'circle' AS shape, 1 AS screen, x0 + x / scale AS x, y0 + y / scale AS y, 1.2 + radius / 16 AS r,
  iif(hurt_at > uptime - 0.3 AND seen.team > 0, '#ffffff', ifnull((SELECT color FROM seat WHERE id = seen.seat), '#ffcf45')) AS color
FROM time, chart CROSS JOIN seen ORDER BY entity_id LIMIT 1000;
SELECT 'rect' AS shape, 1 AS screen, x0 + :view_x / scale AS x, y0 + :view_y / scale AS y, :view_w / scale AS w, :view_h / scale AS h,
  1 AS stroke, '#fff6dc' AS color FROM chart;
SELECT 'sprite' AS shape, 1 AS screen, 'frame' AS image, x0 + w / 2 AS x, y0 + h / 2 AS y, w + 20 AS w, h + 20 AS h FROM chart;
