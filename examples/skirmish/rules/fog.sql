-- What each team knows of each corner of the map: 0 unexplored, 1 explored, 2 in sight.

-- @setup
CREATE TABLE sight(team INTEGER, row INTEGER, col INTEGER, level INTEGER, PRIMARY KEY (team, row, col)) WITHOUT ROWID;
INSERT INTO sight SELECT id, row, col, 0 FROM team, corner;

-- @system look_around every 5
-- The teams take turns, and one lookout stands for all in a square of 128. It sees a disc, as a span on each row,
-- and spans that are close together are joined.
UPDATE sight SET level = 0 FROM match WHERE phase = 'lobby' AND level > 0;
UPDATE sight SET level = 1 WHERE team = (SELECT id FROM team WHERE turn(2, id)) AND level = 2;
WITH
  lookout AS MATERIALIZED (
    SELECT min(entity_id), team, x / 64 AS col, y / 64 AS row, sight_range / 64 AS far FROM rule, Body
    WHERE team = (SELECT id FROM team WHERE turn(2, id)) GROUP BY floor(x / 128) + 100 * floor(y / 128)),
  span AS (
    SELECT team, row, min(col - half) AS west, max(col + half) AS east
    FROM (SELECT team, value AS row, col, sqrt(far * far - pow(value - row, 2)) AS half
      FROM lookout, generate_series(ceil(row - far), row + far))
    GROUP BY row, floor(col / 6))
UPDATE sight SET level = 2 WHERE (team, row, col) IN (
  SELECT team, row, col FROM span CROSS JOIN sight USING (team, row) WHERE col BETWEEN west AND east);
-- The corners next to those count as explored, which softens the edge.
UPDATE sight SET level = 1 WHERE level = 0 AND (team, row, col) IN (
  SELECT team, row + column1, col + column2 FROM sight CROSS JOIN (VALUES (-1, 0), (1, 0), (0, -1), (0, 1))
  WHERE team = (SELECT id FROM team WHERE turn(2, id)) AND level = 2);
