-- @setup
PRAGMA foreign_keys = OFF;
PRAGMA recursive_triggers = ON;
BEGIN;
CREATE TABLE kind(name TEXT PRIMARY KEY, speed REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE lamp(player_id INTEGER PRIMARY KEY, x REAL NOT NULL, y REAL NOT NULL, oil INTEGER NOT NULL DEFAULT 1000);
CREATE TABLE reading(id INTEGER PRIMARY KEY, value REAL);
CREATE TABLE tally(sifted INTEGER, echoes INTEGER, said TEXT);
CREATE TRIGGER echo AFTER UPDATE OF echoes ON tally WHEN new.echoes % 3 BEGIN UPDATE tally SET echoes = echoes + 1; END;
CREATE VIRTUAL TABLE Position USING component(x REAL NOT NULL, y REAL NOT NULL);
CREATE VIRTUAL TABLE Moth USING component(crowd INTEGER DEFAULT 0, lamp_id INTEGER, glow REAL, age INTEGER DEFAULT 7);
CREATE VIRTUAL TABLE Pale USING component();
INSERT INTO tally VALUES (0, 0, NULL);
INSERT INTO reading(id) SELECT value FROM generate_series(1, 24);
INSERT INTO entity(id, name) SELECT value, 'moth' FROM generate_series(4086, 4105) UNION ALL VALUES (-3, 'moth'), (70000, 'moth');
INSERT INTO Position SELECT id, 640 * rand(id, 'x'), 400 * rand(id, 'y') FROM entity;
INSERT INTO Moth(entity_id) SELECT id FROM entity;
INSERT INTO Pale SELECT id FROM entity WHERE id % 5 = 0;
COMMIT;

-- @data
REPLACE INTO kind VALUES ('moth', 45);

-- @migrate 1
ALTER TABLE Moth RENAME COLUMN near TO crowd;

-- @on place
SELECT reject('off the map') WHERE NOT ifnull(:x BETWEEN 0 AND 640 AND :y BETWEEN 0 AND 400, 0);
INSERT INTO lamp(player_id, x, y) VALUES (:player, :x, :y) ON CONFLICT DO UPDATE SET x = :x, y = :y;
UPDATE Moth SET lamp_id = :player WHERE entity_id % 4 = :player;

-- @on say
UPDATE tally SET said = :data, echoes = echoes + 1 WHERE print('said', :data) IS NULL;

-- @on sift
UPDATE tally SET sifted = sifted + (SELECT count(*) FROM generate_series(20000, 1, -1) WHERE value % 7 = 0);

-- @system burn
UPDATE lamp SET oil = max(oil - 1, 0) WHERE (player_id, 'shine') IN held;

-- @system flutter
UPDATE Position SET x = mod(x + speed * delta * rand(entity_id), 640), y = y + tanh(200 - y) * delta FROM kind, time;
UPDATE Moth SET glow = sqrt(x - 320) * exp(-y / 400) FROM Position WHERE Position.entity_id = Moth.entity_id AND turn(2, Moth.entity_id);

-- @system gather every 5
UPDATE Moth SET crowd = (
  SELECT count(*) - 1 FROM Position AS a JOIN Position AS b ON b.x BETWEEN a.x - 90 AND a.x + 90 AND b.y BETWEEN a.y - 90 AND a.y + 90
  WHERE a.entity_id = Moth.entity_id);

-- @system hatch every 25
DELETE FROM entity WHERE id = (SELECT min(entity_id) FROM Moth WHERE entity_id > 0);
INSERT INTO entity(name) VALUES ('moth');
INSERT INTO Position VALUES (last_insert_rowid(), -0.0, 200);
INSERT INTO Moth(entity_id, crowd) VALUES (last_insert_rowid(), NULL);

-- @system measure
UPDATE reading SET value = CASE id
  WHEN 1 THEN hypot(u, w) WHEN 2 THEN exp(w) WHEN 3 THEN pow(u, w) WHEN 4 THEN power(w, 3) WHEN 5 THEN ln(w) WHEN 6 THEN log(w)
  WHEN 7 THEN log(1 + u, w) WHEN 8 THEN log2(w) WHEN 9 THEN log10(u) WHEN 10 THEN mod(w, u) WHEN 11 THEN trunc(w) + ceiling(w)
  WHEN 12 THEN degrees(w) WHEN 13 THEN radians(w) * pi() WHEN 14 THEN tan(w) WHEN 15 THEN asin(u) WHEN 16 THEN acos(u)
  WHEN 17 THEN atan(w) WHEN 18 THEN sinh(w) WHEN 19 THEN cosh(w) WHEN 20 THEN tanh(w) WHEN 21 THEN asinh(w) WHEN 22 THEN acosh(w)
  WHEN 23 THEN atanh(u) ELSE atan2(sin(w), cos(u)) END
FROM (SELECT rand('u') AS u, 24 * rand('w') - 8 AS w);
