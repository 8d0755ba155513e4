-- A puck for each player, a button, and a diary of every input.
-- @game pad
-- @hz 20
-- @size 640 360
-- @bind D right stop
-- @bind ArrowRight right stop
-- @bind Digit4 four
-- @bind MouseLeft mark

-- @setup
CREATE TABLE Puck(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, player_id, x, y);
CREATE TABLE diary(id INTEGER PRIMARY KEY, player_id, action, x, y, data);

-- @system seat
INSERT INTO entity(id, name) SELECT id, name FROM player WHERE id NOT IN (SELECT id FROM entity);
INSERT INTO Puck SELECT id, id, 60, 100 * id FROM player WHERE id NOT IN (SELECT player_id FROM Puck);

-- @system move
UPDATE Puck SET x = min(x + 2, 300) WHERE player_id IN (SELECT player_id FROM held WHERE action = 'right');

-- @system write
INSERT INTO diary(player_id, action, x, y, data) SELECT player_id, action, x, y, data FROM input ORDER BY id;

-- @draw
SELECT 'circle' AS shape, entity_id AS id, x, y, 20 AS r, iif(player_id = 1, '#ffb000', '#3ec1ff') AS color FROM Puck;
SELECT 'rect' AS shape, x - 10 AS x, y - 10 AS y, 20 AS w, 20 AS h, '#ff00ff' AS color FROM diary WHERE action = 'mark';
SELECT 'rect' AS shape, 500 AS x, 20 AS y, 120 AS w, 40 AS h, '#008040' AS color, 1 AS screen, 'buy' AS action, 'hat' AS data;
SELECT 'text' AS shape, 508 AS x, 30 AS y, 20 AS h, 'Buy a hat' AS text, 1 AS screen;
SELECT 'line' AS shape, 20 AS x, 340 AS y, 600 AS w, -20 AS h, '#808080' AS color;
