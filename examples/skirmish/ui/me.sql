-- Who this peer is, what it may see, and what its mouse is doing.

-- @local
-- One row. `drag` is NULL, 'box' or 'minimap', and `placing` the kind of building under the pointer.
CREATE TABLE local.hand(player INTEGER, round INTEGER, drag TEXT, from_x REAL, from_y REAL, placing TEXT);
INSERT INTO hand(player) VALUES (0);

-- One row, also for a spectator, whose seat is NULL. `fog` is the team whose fog shows, if any does.
CREATE TEMP VIEW me AS
SELECT seat.id AS seat, team, color, gold, ready, home_x, home_y, phase, iif(phase = 'battle', team, NULL) AS fog
FROM hand CROSS JOIN match LEFT JOIN seat ON player_id = player;

-- An enemy unit shows while it is in sight, and what stands still once it has been found.
CREATE TEMP VIEW seen AS
SELECT thing.* FROM thing
WHERE ifnull(team = (SELECT fog FROM me), TRUE) OR iif(made_by IS NULL, 1, 2) <= (
  SELECT level FROM sight WHERE sight.team = (SELECT fog FROM me) AND row = round(y / 64) AND col = round(x / 64));

-- @frame
-- A view has no parameters, so :player is kept in a table. A write makes a new picture, so write only what has changed.
UPDATE hand SET player = :player WHERE player <> :player;

-- A panel takes a click with this action, so that it does not reach the ground behind.
-- @ui nothing
