-- Turning clicks and keys into the inputs that the rules take: order, train and build.
-- @bind MouseRight command "Move, attack or gather"
-- @bind Z worker "Train a worker"
-- @bind X soldier "Train a soldier"
-- @bind C archer "Train an archer"
-- @bind V barracks "Build a barracks"
-- @bind B tower "Build a tower"
-- @bind N keep "Build a keep"

-- @local
-- A ring that shrinks where an order was given, and a line that says why something cannot be done. Both age in real time.
CREATE TABLE local.ping(x REAL, y REAL, color TEXT, age REAL DEFAULT 0);
CREATE TABLE local.notice(text TEXT, age REAL DEFAULT 0);

-- @frame
UPDATE ping SET age = age + :dt;
DELETE FROM ping WHERE age > 0.5;
UPDATE notice SET age = age + :dt;
DELETE FROM notice WHERE age > 2.5;

-- @ui command
-- A right click on the minimap counts as one on that part of the map. While a building is being placed, it only cancels that.
WITH
  spot AS (
    SELECT iif(inside, (:screen_x - x0) * scale, :x) AS at_x, iif(inside, (:screen_y - y0) * scale, :y) AS at_y
    FROM (SELECT *, :screen_x - x0 BETWEEN 0 AND w AND :screen_y - y0 BETWEEN 0 AND h AS inside FROM minimap)),
  target AS (
    SELECT entity_id FROM spot, me, seen WHERE seen.team <> me.team AND hypot(x - at_x, y - 16 - at_y) < radius + 14
    ORDER BY hypot(x - at_x, y - 16 - at_y), entity_id LIMIT 1)
INSERT INTO local.send
SELECT 'order', at_x, at_y, json_object('units', json_group_array(entity_id ORDER BY entity_id), 'target', (SELECT * FROM target))
FROM spot, hand, me CROSS JOIN selected USING (seat) WHERE phase = 'battle' AND placing IS NULL HAVING count(*) > 0;
INSERT INTO ping(x, y, color) SELECT x, y, iif(data ->> 'target' IS NULL, '#b6ff8a', '#ffcf45') FROM local.send;
INSERT INTO local.play SELECT 'order', 0.5 FROM local.send;
UPDATE hand SET placing = NULL;

-- @ui worker soldier archer barracks tower keep
-- A key or a card trains a unit at once, or puts a building under the pointer.
REPLACE INTO notice(rowid, text) SELECT 1, problem FROM offer WHERE player_id = :player AND name = :action AND problem NOT NULL;
INSERT INTO local.send(action, data)
SELECT 'train', name FROM offer WHERE player_id = :player AND name = :action AND made_by NOT NULL AND problem IS NULL;
UPDATE hand SET placing = (SELECT name FROM offer WHERE player_id = :player AND name = :action AND made_by IS NULL AND problem IS NULL);
INSERT INTO local.play VALUES ('click', 0.5);

-- @ui press
-- The preview stays until it is put down where it may stand.
INSERT INTO local.send
SELECT 'build', x, y, name FROM hand CROSS JOIN plot ON name = placing
WHERE drag IS NULL AND player_id = :player AND row = round(:y / 64) AND col = round(:x / 64) AND problem IS NULL;
INSERT INTO local.play SELECT 'order', 0.5 FROM local.send;
UPDATE hand SET placing = NULL WHERE EXISTS (SELECT 1 FROM local.send);

-- @ui pause
INSERT INTO local.control(command) VALUES (iif(:paused, 'resume', 'pause'));
