-- The tables, most rules and the bot of colony. How ants think is in think.go.

-- @game colony
-- @hz 60
-- @bind MouseLeft beacon
-- @bind MouseRight recall

-- @setup
-- One row. A round is won at `goal` points, or by the leader after `seconds`.
CREATE TABLE round(number INTEGER, goal INTEGER, seconds REAL, started REAL, ended REAL, winner INTEGER);
INSERT INTO round VALUES (1, 750, 180, 0, NULL, NULL);
CREATE TABLE trophy(player_id INTEGER PRIMARY KEY, wins INTEGER);

CREATE TABLE Position(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, x REAL, y REAL);
CREATE TABLE Velocity(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, x REAL, y REAL);
CREATE TABLE Expiry(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, born REAL, lifetime REAL);
CREATE TABLE Ant(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  player_id INTEGER, health REAL, cargo INTEGER, fighting INTEGER);

-- What stands still keeps its own x and y, so that data derived from it outlives a tick.
CREATE TABLE Nest(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  player_id INTEGER UNIQUE, site INTEGER UNIQUE, x REAL, y REAL, score INTEGER, larder INTEGER);
CREATE TABLE Food(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  x REAL, y REAL, amount REAL, worth INTEGER);
CREATE TABLE Beacon(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  player_id INTEGER, x REAL, y REAL);
CREATE TABLE Remains(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  player_id INTEGER, x REAL, y REAL);

-- Nest sites lie on an ellipse, and are taken in an order that keeps nests apart.
-- They shift each round, since some are nearer the middle than others.
CREATE VIEW site(id, x, y) AS
SELECT id, 640 + 460 * cos(angle), 375 + 230 * sin(angle)
FROM (SELECT key AS id, (value + 7 * number + 2) * pi() / 9 AS angle
      FROM round, json_each('[0, 6, 12, 9, 3, 15, 1, 7, 13, 10, 4, 16, 2, 8, 14, 11, 5, 17]'));

-- Inserting into these views makes a whole entity.
CREATE VIEW new_ant(player_id, x, y, heading) AS SELECT NULL, NULL, NULL, NULL WHERE 0;
CREATE TRIGGER make_ant INSTEAD OF INSERT ON new_ant BEGIN
  INSERT INTO entity(name) VALUES ('ant');
  INSERT INTO Ant VALUES (last_insert_rowid(), new.player_id, 1, 0, 0);
  INSERT INTO Position VALUES (last_insert_rowid(), new.x, new.y);
  INSERT INTO Velocity VALUES (last_insert_rowid(), 60 * cos(new.heading), 60 * sin(new.heading));
  UPDATE Nest SET larder = max(0, larder - 3) WHERE player_id = new.player_id;
END;

CREATE VIEW new_nest(player_id, site, x, y) AS SELECT NULL, NULL, NULL, NULL WHERE 0;
CREATE TRIGGER make_nest INSTEAD OF INSERT ON new_nest BEGIN
  INSERT INTO entity(name) VALUES ('nest');
  INSERT INTO Nest VALUES (last_insert_rowid(), new.player_id, new.site, new.x, new.y, 0, 60);
END;

CREATE VIEW new_food(x, y, worth) AS SELECT NULL, NULL, NULL WHERE 0;
CREATE TRIGGER make_food INSTEAD OF INSERT ON new_food BEGIN
  INSERT INTO entity(name) VALUES (iif(new.worth > 1, 'honey', 'berries'));
  INSERT INTO Food VALUES (last_insert_rowid(), new.x, new.y, 12, new.worth);
  INSERT INTO Expiry SELECT last_insert_rowid(), uptime, 32 + 12 * rand(new.x) FROM time;
END;

CREATE VIEW new_beacon(player_id, x, y) AS SELECT NULL, NULL, NULL WHERE 0;
CREATE TRIGGER make_beacon INSTEAD OF INSERT ON new_beacon BEGIN
  INSERT INTO entity(name) VALUES ('beacon');
  INSERT INTO Beacon VALUES (last_insert_rowid(), new.player_id, new.x, new.y);
  INSERT INTO Expiry SELECT last_insert_rowid(), uptime, 20 FROM time;
END;

CREATE VIEW new_remains(player_id, x, y) AS SELECT NULL, NULL, NULL WHERE 0;
CREATE TRIGGER make_remains INSTEAD OF INSERT ON new_remains BEGIN
  INSERT INTO entity(name) VALUES ('remains');
  INSERT INTO Remains VALUES (last_insert_rowid(), new.player_id, new.x, new.y);
  INSERT INTO Expiry SELECT last_insert_rowid(), uptime, 3 FROM time;
END;

-- @on beacon
-- A click on a beacon renews it, and a fourth beacon replaces the oldest.
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Beacon WHERE player_id = :player AND hypot(x - :x, y - :y) < 30);
INSERT INTO new_beacon
SELECT :player, max(20, min(1260, :x)), max(20, min(700, :y))
FROM Nest WHERE player_id = :player AND :x IS NOT NULL AND :y IS NOT NULL;
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Beacon WHERE player_id = :player ORDER BY entity_id DESC LIMIT -1 OFFSET 3);

-- @on recall
DELETE FROM entity WHERE id = (
  SELECT entity_id FROM Beacon WHERE player_id = :player ORDER BY hypot(x - :x, y - :y), entity_id LIMIT 1);

-- @system move
UPDATE Position
SET x = Position.x + v.x * time.delta, y = Position.y + v.y * time.delta
FROM Velocity AS v JOIN time
WHERE v.entity_id = Position.entity_id;

-- @system settle every 10
-- One player at a time gets a nest. When the sites run out, the others wait for the next round's draw.
INSERT INTO new_nest
SELECT newcomer.id, free.id, free.x, free.y
FROM (SELECT id FROM player WHERE connected AND id NOT IN (SELECT player_id FROM Nest) ORDER BY rand(id), id LIMIT 1) AS newcomer
CROSS JOIN (SELECT * FROM site WHERE id NOT IN (SELECT site FROM Nest) ORDER BY id LIMIT 1) AS free;

-- @system grow_food every 10
-- Food swells while it is young, and spoils in its last ten seconds.
UPDATE Food
SET amount = amount + time.delta * iif(uptime - born < 12, 3.5, -amount / 6)
FROM Expiry JOIN time
WHERE Expiry.entity_id = Food.entity_id AND (uptime - born < 12 OR uptime - born > lifetime - 10);
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Food WHERE amount < 1);

-- @system sprout every 10
-- Berries come up a walk away from the nest that has the least food around it, which keeps the field fair.
WITH spot AS MATERIALIZED (
  SELECT x + distance * cos(angle) AS x, y + distance * sin(angle) AS y
  FROM Nest, (SELECT 170 + 190 * rand('distance') AS distance, 2 * pi() * rand('angle') AS angle)
  ORDER BY (SELECT count(*) FROM Food WHERE hypot(Food.x - Nest.x, Food.y - Nest.y) < 360), score, entity_id LIMIT 1)
INSERT INTO new_food
SELECT x, y, 1 FROM spot, time
WHERE rand() < delta * iif((SELECT count(*) FROM Food) < 5, 4, 0.3 + 0.15 * (SELECT count(*) FROM Nest))
  AND x BETWEEN 60 AND 1220 AND y BETWEEN 110 AND 640
  AND NOT EXISTS (SELECT 1 FROM Nest WHERE hypot(Nest.x - spot.x, Nest.y - spot.y) < 160)
  AND NOT EXISTS (SELECT 1 FROM Food WHERE hypot(Food.x - spot.x, Food.y - spot.y) < 100);
-- Honey is worth three berries, and draws everyone to the middle.
INSERT INTO new_food
SELECT 540 + 200 * rand('honey x'), 325 + 100 * rand('honey y'), 3 FROM time, round
WHERE uptime - started > 20 AND rand('honey') < delta / 12 AND NOT EXISTS (SELECT 1 FROM Food WHERE worth > 1);

-- @system hatch every 10
-- An ant costs three food. A small nest also hatches them for nothing, so nobody is out of the game.
INSERT INTO new_ant
SELECT player_id, x, y, 2 * pi() * rand(entity_id)
FROM Nest LEFT JOIN (SELECT player_id, count(*) AS ants FROM Ant GROUP BY player_id) USING (player_id)
WHERE ifnull(ants, 0) < (SELECT min(64, 400 / count(*)) FROM Nest)
  AND (larder >= 3 OR ifnull(ants, 0) < 32 AND rand(entity_id, 'free') < 0.5)
ORDER BY entity_id;

-- @system bury every 10
INSERT INTO new_remains SELECT player_id, x, y FROM Ant JOIN Position USING (entity_id) WHERE health <= 0 ORDER BY entity_id;
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Ant WHERE health <= 0);

-- @system expire every 10
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Expiry JOIN time WHERE uptime - born >= lifetime);

-- @system referee every 10
UPDATE round
SET ended = uptime, winner = (SELECT player_id FROM Nest ORDER BY score DESC, entity_id LIMIT 1)
FROM time
WHERE ended IS NULL AND (uptime - started >= seconds OR goal <= (SELECT max(score) FROM Nest));
INSERT INTO trophy SELECT winner, 1 FROM round, time WHERE ended = uptime AND winner IS NOT NULL
ON CONFLICT DO UPDATE SET wins = wins + 1;
-- The result stays up for a while. Then the field is cleared, and "settle" fills it again.
DELETE FROM entity WHERE id IN (SELECT id FROM round, time CROSS JOIN entity WHERE uptime - ended >= 6);
UPDATE round SET number = number + 1, started = uptime, ended = NULL, winner = NULL FROM time WHERE uptime - ended >= 6;

-- @bot every 30
-- It looks up about every two seconds, as a person might, and then makes the most urgent move if there is one.
WITH mine AS (SELECT entity_id, x, y FROM Beacon WHERE player_id = :player),
move(urgency, action, x, y) AS (
  -- Call ants back from where nothing is left.
  SELECT 1000, 'recall', x, y FROM mine
  WHERE NOT EXISTS (SELECT 1 FROM Food WHERE hypot(Food.x - mine.x, Food.y - mine.y) < 40)
    AND NOT EXISTS (SELECT 1 FROM Nest WHERE hypot(Nest.x - mine.x, Nest.y - mine.y) < 40)
  UNION ALL
  -- Mark rich food that is near home and not near a rival. The more beacons are out, the better it has to be.
  SELECT amount * worth / hypot(Food.x - home.x, Food.y - home.y) - 0.06 * (SELECT count(*) FROM mine)
      - 0.08 * EXISTS (SELECT 1 FROM Nest WHERE player_id <> :player AND hypot(Food.x - Nest.x, Food.y - Nest.y) < 240),
    'beacon', Food.x + 20 * rand(:player, 'x') - 10, Food.y + 20 * rand(:player, 'y') - 10
  FROM Food, Nest AS home
  WHERE home.player_id = :player AND NOT EXISTS (SELECT 1 FROM mine WHERE hypot(Food.x - mine.x, Food.y - mine.y) < 40)
  UNION ALL
  -- Now and then, raid whoever is far ahead, given the ants for it.
  SELECT 0.05, 'beacon', rival.x, rival.y FROM Nest AS rival, Nest AS home
  WHERE home.player_id = :player AND rival.score > home.score + 60 AND rand(:player, 'raid') < 0.15
    AND (SELECT count(*) FROM Ant WHERE player_id = :player) > 45)
SELECT action, x, y FROM move
WHERE urgency > 0 AND :pending = 0 AND rand(:player) < 0.3 AND (SELECT ended IS NULL FROM round)
ORDER BY urgency DESC, x, y LIMIT 1;

-- @assert nobody has more than three beacons
SELECT player_id, count(*) FROM Beacon GROUP BY player_id HAVING count(*) > 3;

-- @test a fourth beacon replaces the oldest, and a recall takes the nearest
-- @run 10
-- @input 1 beacon 100 100
-- @input 1 beacon 200 100
-- @input 1 beacon 300 100
-- @input 1 beacon 400 100
-- @input 1 recall 310 120
-- @run 1
-- @expect
SELECT group_concat(x ORDER BY x) = '200.0,400.0' FROM Beacon;

-- @test reaching the goal wins the round
-- @run 20
-- @do
UPDATE Nest SET score = 750 WHERE player_id = 2;
-- @run 10
-- @expect 2
SELECT winner = :player FROM round;
SELECT player_id = :player, wins = 1 FROM trophy;
