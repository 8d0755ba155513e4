-- Moths fly to the players' lamps. It is here to use each directive that the first release lacked.
-- @game moths
-- @version 2
-- @hz 20
-- @size 320 200
-- @map 640 400
-- @players 1 8
-- @control anyone
-- @hide inspector
-- @predict
-- @bind MouseLeft aim "Put the lamp here"
-- @bind Ctrl+Digit1 sift
-- @bind GamepadA shine
-- @bind WheelUp closer
-- @text Enter say "Chat"
-- @image moth art/moth.png 4 4
-- @sound flap art/flap.wav
-- @font art/block.ttf
-- @include rules.sql

-- @local
CREATE TABLE local.aims(x REAL, y REAL);
CREATE TEMP VIEW own_lamp AS SELECT lamp.* FROM lamp, local.peer WHERE player_id = player;

-- @ui aim
INSERT INTO local.aims VALUES (:x, :y);
INSERT INTO local.send VALUES ('place', :x, :y, NULL);
INSERT INTO local.play VALUES ('flap', 0.5);

-- @ui closer
UPDATE local.camera SET zoom = zoom * 2;
INSERT INTO local.control VALUES ('speed', 2);

-- @frame
UPDATE local.camera SET x = x + :dt * ('closer' IN local.down) * (:pointer_x - :view_x - :screen_x) * :speed * NOT :paused;

-- @draw
SELECT 'sprite' AS shape, 'moth' AS image, entity_id % 2 AS frame, entity_id AS entity, x, y, 0.5 AS angle FROM Position
WHERE x BETWEEN :view_x AND :view_x + :view_w AND y BETWEEN :view_y AND :view_y + :view_h;
SELECT 'circle' AS shape, x, y, 6 AS r, 1 AS stroke FROM (SELECT x, y FROM own_lamp UNION ALL SELECT x, y FROM local.pending WHERE x > 0);
SELECT 'text' AS shape, :pointer_y AS x, :screen_y AS y, 12 AS h, 'A' AS text, 'center' AS align, '#000000' AS background;

-- @audio
SELECT 'flap' AS sound, 0.3 AS volume, x, y, 1 AS loop, player_id AS id FROM lamp;

-- @bot every 15
SELECT 'place' AS action, 640 * rand(:player, 'x') AS x, 400 * rand(:player, 'y') AS y;

-- @assert no lamp burns without oil
SELECT player_id FROM lamp WHERE oil < 0;

-- @test a lamp burns while its key is held
DELETE FROM entity WHERE id > 4100;
-- @input 1 aim 10 20
-- @hold 1 shine
-- @run 3
-- @release 1 shine
-- @do
UPDATE kind SET speed = 0;
-- @input 1 place -5 0
-- @run 2
-- @expect 1
SELECT x = 10, y = 20, oil = 997 FROM lamp;
SELECT count(*) = 1 FROM local.aims;
SELECT message = 'off the map' FROM local.rejected;
