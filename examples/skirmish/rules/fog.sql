-- What each team knows of each corner of the map: 0 unexplored, 1 explored, 2 in sight.

-- @setup
CREATE TABLE sight(team INTEGER, row INTEGER, col INTEGER, level INTEGER, PRIMARY KEY (team, row, col)) WITHOUT ROWID;
INSERT INTO sight SELECT id, row, col, 0 FROM team, corner;

-- @system look_around every 5
-- The teams take turns, and one lookout stands for all in a square of 128.
UPDATE sight SET level = 0 FROM match WHERE phase = 'lobby' AND level > 0;
UPDATE sight SET level = 1 WHERE team = (SELECT id FROM team WHERE turn(2, id)) AND level = 2;
WITH lookout AS MATERIALIZED (
  SELECT min(entity_id), team, x / 64 AS col, y / 64 AS row, sight_range / 64 AS far FROM rule, Body
  WHERE team = (SELECT id FROM team WHERE turn(2, id)) GROUP BY floor(x / 128), floor(y / 128))
UPDATE sight SET level = 2 WHERE (team, row, col) IN (
  SELECT lookout.team, r.value, c.value
  FROM lookout, generate_series(ceil(lookout.row - far), lookout.row + far) AS r, generate_series(
    ceil(lookout.col - sqrt(far * far - pow(r.value - lookout.row, 2))), lookout.col + sqrt(far * far - pow(r.value - lookout.row, 2))) AS c);
