-- The fog, in tiles that blend the levels at their corners. A spectator has none.

-- @draw
SELECT 'sprite' AS shape, 'fog' AS image, nw.level + 3 * ne.level + 9 * sw.level + 27 * se.level AS frame,
  64 * nw.col + 32 AS x, 64 * nw.row + 32 AS y, 64 AS w, 64 AS h
FROM me CROSS JOIN generate_series(:view_y / 64, (:view_y + :view_h) / 64)
  CROSS JOIN sight AS nw ON (nw.team, nw.row) = (fog, value)
  CROSS JOIN sight AS ne ON (ne.team, ne.row, ne.col) = (fog, value, nw.col + 1)
  CROSS JOIN sight AS sw ON (sw.team, sw.row, sw.col) = (fog, value + 1, nw.col)
  CROSS JOIN sight AS se ON (se.team, se.row, se.col) = (fog, value + 1, nw.col + 1)
WHERE nw.col BETWEEN :view_x / 64 - 1 AND (:view_x + :view_w) / 64 AND frame < 80;
