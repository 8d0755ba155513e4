-- @game sparks
-- @bind MouseLeft spark
-- @bind Space charge fire

-- @setup
CREATE TABLE Spark(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, x REAL, y REAL, heading REAL, born REAL);
CREATE VIRTUAL TABLE near USING rtree(id, x0, x1, y0, y1, z0, z1);
CREATE TABLE note(player, action, data);
CREATE TABLE tally(crowded, charged, clock, roll);
INSERT INTO tally VALUES (0, 0, '', NULL);

-- @on spark
INSERT INTO entity(name) VALUES ('spark');
INSERT INTO Spark SELECT last_insert_rowid(), coalesce(:x, 0), coalesce(:y, 0), 2 * pi() * rand(last_insert_rowid()), uptime FROM time;

-- @system notes
INSERT INTO note SELECT player_id, action, data FROM input WHERE action != 'spark' ORDER BY id;

-- @system move
UPDATE Spark SET x = x + 90 * cos(heading) * delta, y = y + 90 * sin(heading) * delta FROM time;
UPDATE Spark SET heading = atan2(360 - y, 640 - x) + ln(1 + hypot(x, y)) * exp(-turn_dt(8)) WHERE turn(8, entity_id);

-- @system expire every 10
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Spark JOIN time WHERE uptime - born >= 9);

-- @system count every 10
DELETE FROM near WHERE id IN (SELECT id FROM near WHERE id NOT IN (SELECT entity_id FROM Spark) ORDER BY id);
REPLACE INTO near SELECT entity_id, x - 3, x + 3.1, y - 3, y + 3.1, heading, heading + born FROM Spark ORDER BY entity_id;
UPDATE tally SET crowded = crowded + (SELECT count(*) FROM near WHERE x0 < 700 AND x1 > 500), charged = charged + (SELECT count(*) FROM held),
  clock = (SELECT strftime('%M:%f', uptime, 'unixepoch') || unixepoch(1700782497.4954844, 'unixepoch', 'subsec') || printf(' %.3f', pow(uptime, 1.7)) FROM time), roll = randomblob(4);

-- @draw
SELECT 'circle' AS shape, entity_id AS id, x, y, 3 AS r FROM Spark;

-- @bot
SELECT 'spark' AS action, 1280 * rand(:player, 'x') AS x, 720 * rand(:player, 'y') AS y WHERE rand(:player) < 0.1;
