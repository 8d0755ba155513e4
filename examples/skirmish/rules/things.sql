-- What there is: the kinds of thing, their components, and how one is made.

-- @setup
-- `made_by` is a kind of building, for a unit. `size` is that of its sprite.
CREATE TABLE kind(id INTEGER PRIMARY KEY, name TEXT UNIQUE, made_by TEXT, cost INTEGER, seconds REAL, max_hp INTEGER,
  radius REAL, speed REAL, damage INTEGER, reach REAL, reload REAL, weapon TEXT, size REAL);
CREATE TABLE rule(first_gold INTEGER, max_units INTEGER, max_queue INTEGER, full_load INTEGER, build_range REAL, sight_range REAL);

-- Whatever can be hit. A mine has seat and team 0, and its hp is its gold. Times are in seconds of `uptime`.
CREATE VIRTUAL TABLE Body USING component(kind INTEGER NOT NULL, seat INTEGER NOT NULL, team INTEGER NOT NULL,
  x REAL NOT NULL, y REAL NOT NULL, radius REAL NOT NULL, hp INTEGER NOT NULL, hurt_at REAL DEFAULT -100);
-- It picks no target by itself before `calm_until`. It is `engaged` while its target is within reach.
CREATE VIRTUAL TABLE Fighter USING component(reach REAL NOT NULL, reload REAL NOT NULL,
  target INTEGER, target_x REAL, target_y REAL, target_r REAL,
  engaged INTEGER DEFAULT 0, ready_at REAL DEFAULT 0, calm_until REAL DEFAULT 0);
-- Where it is bound, how its neighbours push it, and the nearest obstacle.
CREATE VIRTUAL TABLE Walker USING component(speed REAL NOT NULL, goal_x REAL, goal_y REAL, heading REAL DEFAULT 0,
  moving INTEGER DEFAULT 0, wading INTEGER DEFAULT 0, neighbours INTEGER DEFAULT 0, push_x REAL DEFAULT 0, push_y REAL DEFAULT 0,
  rock_x REAL, rock_y REAL, rock_r REAL);
CREATE VIRTUAL TABLE Worker USING component(mine INTEGER, load INTEGER DEFAULT 0);
-- `built` goes from 0 to 1. The units that it trains go to its rally point.
CREATE VIRTUAL TABLE Building USING component(built REAL NOT NULL, rally_x REAL, rally_y REAL);
CREATE VIRTUAL TABLE Obstacle USING component(x REAL NOT NULL, y REAL NOT NULL, r REAL NOT NULL);

CREATE VIEW thing AS SELECT Body.*, name, made_by, max_hp, size FROM Body CROSS JOIN kind ON kind.id = Body.kind;

-- Inserting into this view makes an entity, with the components of its kind.
CREATE VIEW spawn(name, seat, x, y, goal_x, goal_y, built) AS SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;
CREATE TRIGGER spawn_one INSTEAD OF INSERT ON spawn BEGIN
  INSERT INTO entity(name) VALUES (new.name);
  INSERT INTO Body(entity_id, kind, seat, team, x, y, radius, hp)
    SELECT last_insert_rowid(), id, new.seat, ifnull((SELECT team FROM seat WHERE id = new.seat), 0), new.x, new.y, radius, max_hp
    FROM kind WHERE name = new.name;
  INSERT INTO Fighter(entity_id, reach, reload)
    SELECT last_insert_rowid(), reach, reload FROM kind WHERE name = new.name AND damage > 0 AND new.built IS NOT 0;
  INSERT INTO Walker(entity_id, speed, goal_x, goal_y, heading)
    SELECT last_insert_rowid(), speed, new.goal_x, new.goal_y, iif(new.x < 1344, 0, pi()) FROM kind WHERE name = new.name AND speed > 0;
  INSERT INTO Worker(entity_id) SELECT last_insert_rowid() WHERE new.name = 'worker';
  INSERT INTO Building(entity_id, built) SELECT last_insert_rowid(), new.built WHERE new.built NOT NULL;
  INSERT INTO Obstacle SELECT last_insert_rowid(), new.x, new.y, radius FROM kind WHERE name = new.name AND speed = 0;
END;

-- What has just happened, for effects and sounds: 'fall', 'ruin', 'made' or 'gold'.
CREATE TABLE event(id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL, what TEXT, seat INTEGER, x REAL, y REAL);
CREATE INDEX event_by_time ON event(at);

-- Reading another entity goes row by row, so units take turns at it and keep the answer in their own columns.
-- Each has one turn in `turns` runs of such a system: the larger the crowd, the fewer.
CREATE TABLE crowd(turns INTEGER);
INSERT INTO crowd VALUES (2);

-- @data
REPLACE INTO kind VALUES
  -- name        made by     cost  secs  hp    radius speed damage reach reload weapon   size
  (1, 'worker',   'keep',     40,   5,    40,   10,    66,   3,     22,   0.8,   'pick',  72),
  (2, 'soldier',  'barracks', 50,   5,    110,  10,    70,   10,    30,   0.9,   'sword', 72),
  (3, 'archer',   'barracks', 60,   6,    55,   10,    70,   9,     170,  1.3,   'bow',   72),
  (4, 'barracks', NULL,       120,  8,    700,  46,    0,    0,     0,    0,     NULL,    176),
  (5, 'tower',    NULL,       100,  10,   450,  26,    0,    14,    220,  1.0,   'bow',   176),
  (6, 'keep',     NULL,       350,  20,   1600, 58,    0,    8,     200,  1.2,   'bow',   224),
  (7, 'mine',     NULL,       NULL, NULL, 9000, 42,    0,    0,     0,    0,     NULL,    160);
REPLACE INTO rule(rowid, first_gold, max_units, max_queue, full_load, build_range, sight_range) VALUES (1, 300, 1000, 5, 15, 300, 340);

-- @system count_heads every 20
UPDATE crowd SET turns = 2 + (SELECT count(*) FROM Walker) / 450;

-- @system forget every 20
DELETE FROM event WHERE at < (SELECT uptime - 8 FROM time);
