-- Who this peer is, what it may see, and what its mouse is doing.

-- @local
-- One row. `drag` is NULL, 'box' or 'minimap', `placing` the kind of building under the pointer, and `round` the battle last seen.
CREATE TABLE local.hand(drag TEXT, from_x REAL, from_y REAL, placing TEXT, round INTEGER);
INSERT INTO hand DEFAULT VALUES;

-- One row, also for a spectator, whose seat is NULL. `fog` is the team whose fog shows, if any does.
CREATE TEMP VIEW me AS
SELECT seat.id AS seat, team, color, gold, ready, home_x, home_y, phase, iif(phase = 'battle', team, NULL) AS fog
FROM peer CROSS JOIN match LEFT JOIN seat ON player_id = player;

-- An enemy unit shows while it is in sight, and what stands still once it has been found.
CREATE TEMP VIEW seen AS
SELECT thing.* FROM thing
WHERE ifnull(team = (SELECT fog FROM me), TRUE) OR iif(made_by IS NULL, 1, 2) <= (
  SELECT level FROM sight WHERE sight.team = (SELECT fog FROM me) AND row = round(y / 64) AND col = round(x / 64));

-- The view, and a margin for what reaches into it.
CREATE TEMP VIEW nearby(west, east, north, south) AS SELECT view_x - 90, view_x + view_w + 90, view_y - 50, view_y + view_h + 140 FROM peer;
CREATE TEMP VIEW in_view AS SELECT seen.* FROM nearby CROSS JOIN seen WHERE x BETWEEN west AND east AND y BETWEEN north AND south;

-- A panel takes a click with this action, so that it does not reach the ground behind.
-- @ui nothing
