-- Each player's runner goes to where that player clicks, and collects coins.
-- @game {{.Name}}
-- Raise the version when the rules change, and old saves will follow.
-- @version 1
-- @bind MouseLeft go "Run there"
-- The frames are 16 pixels square: 0 and 1 are a runner, 2 is a coin, and 3 is a trap.
-- @image sprites sprites.png 16 16

-- @setup
CREATE TABLE rule(id INTEGER PRIMARY KEY, speed REAL, reach REAL);
CREATE TABLE coin(x REAL, y REAL);
INSERT INTO coin VALUES (900, 200);
CREATE TABLE Runner(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, player_id INTEGER UNIQUE,
  x REAL DEFAULT 640, y REAL DEFAULT 360, goal_x REAL DEFAULT 640, goal_y REAL DEFAULT 360, coins INTEGER DEFAULT 0);

CREATE TRIGGER welcome AFTER INSERT ON player BEGIN
  INSERT INTO entity(name) VALUES (new.name);
  INSERT INTO Runner(entity_id, player_id) VALUES (last_insert_rowid(), new.id);
END;

-- @data
-- Constants go here, so that a change to them reaches a game that has already begun.
REPLACE INTO rule(id, speed, reach) VALUES (1, 240, 24);

-- @on go
-- An input can hold anything, so the goal is kept within the field.
UPDATE Runner SET goal_x = max(0, min(1280, :x)), goal_y = max(0, min(720, :y))
WHERE player_id = :player AND :x NOT NULL AND :y NOT NULL;
{{if not .Tickbase}}
-- @system run
UPDATE Runner
SET x = x + (goal_x - x) * min(1, speed * delta / max(hypot(goal_x - x, goal_y - y), 1)),
    y = y + (goal_y - y) * min(1, speed * delta / max(hypot(goal_x - x, goal_y - y), 1))
FROM rule, time;
{{end}}
-- @system collect
UPDATE Runner SET coins = coins + 1 FROM coin, rule WHERE hypot(Runner.x - coin.x, Runner.y - coin.y) < reach;
UPDATE coin SET x = 40 + 1200 * rand('x'), y = 40 + 640 * rand('y') WHERE changes() > 0;

-- @draw
SELECT 'sprite' AS shape, 'sprites' AS image, 2 AS frame, x, y, 48 AS w, 48 AS h FROM coin;
-- A shape with an id glides from tick to tick. The color tints the white runner.
SELECT 'sprite' AS shape, 'sprites' AS image, iif(hypot(goal_x - x, goal_y - y) < 1, 0, tick / 8 % 2) AS frame,
  entity_id AS id, x, y, 48 AS w, 48 AS h, iif(player_id = :player, '#7ee081', '#3ec1ff') AS color FROM Runner, time;
SELECT 'text' AS shape, id, x + 26 AS x, y - 9 AS y, 18 AS h, name || ': ' || coins AS text FROM Runner JOIN entity ON id = entity_id;
SELECT 'text' AS shape, 1 AS screen, 30 AS x, 24 AS y, 20 AS h, '#9aa0ab' AS color, 'Click to run to the coin' AS text;

-- @bot every 30
SELECT 'go' AS action, x, y FROM coin WHERE rand(:player) < 0.5;

-- @include {{.Name}}_test.sql
