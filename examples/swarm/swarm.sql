-- Swarm: 200,000 fireflies drift over a meadow. Lure them into your ring with your lantern, and they are yours.
-- Whoever has the most when the night ends has won. Zoom in to see every one.
-- @game swarm
-- @size 2560 1440
-- @players 1 8
-- @pointer
-- @bind MouseLeft lure
-- @bind MouseRight scare

-- @setup
CREATE VIRTUAL TABLE Position USING component(x REAL NOT NULL, y REAL NOT NULL);
-- A firefly's speed eases towards its wish, which it thinks over only now and then.
CREATE VIRTUAL TABLE Flight USING component(vx REAL DEFAULT 0, vy REAL DEFAULT 0, wish_x REAL DEFAULT 0, wish_y REAL DEFAULT 0);
-- The ring that it belongs to, and where that is. A wild one has ring 0.
CREATE VIRTUAL TABLE Home USING component(ring INTEGER DEFAULT 0, ring_x REAL, ring_y REAL);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200000) INSERT INTO entity(id) SELECT i FROM n;
INSERT INTO Position SELECT id, 2560 * rand(id, 1), 1440 * rand(id, 2) FROM entity;
INSERT INTO Flight(entity_id) SELECT id FROM entity;
INSERT INTO Home(entity_id) SELECT id FROM entity;

-- Each ring has a lantern. `pull` is 1 while that lures, and -1 while it scares.
CREATE TABLE ring(id INTEGER PRIMARY KEY, x REAL, y REAL, color TEXT,
  player_id INTEGER UNIQUE, lantern_x REAL, lantern_y REAL, pull INTEGER DEFAULT 0, by_bot INTEGER DEFAULT 0, fireflies INTEGER DEFAULT 0);
INSERT INTO ring(x, y, color) VALUES
  (330, 720, '#ffb000'), (2230, 720, '#3ec1ff'), (1280, 290, '#ff5d8f'), (1280, 1170, '#7ee081'),
  (700, 330, '#b58cff'), (1860, 1110, '#ff7a45'), (1860, 330, '#4de3c8'), (700, 1110, '#f2f26b');

-- One row. The night lasts until `clock` reaches 90, and its winner shows for six seconds more.
CREATE TABLE night(clock REAL, winner INTEGER);
INSERT INTO night VALUES (0, NULL);

-- An update runs on columns if its ordinary tables give one row. So the rings take turns, and this is the one of this tick.
CREATE VIEW active AS
SELECT *, taken * delta AS dt
FROM (SELECT *, row_number() OVER (ORDER BY id) - 1 AS place, count(*) OVER () AS taken FROM ring WHERE player_id NOT NULL), time
WHERE place = tick % taken;

-- @system seat
-- A player who leaves frees a ring, and the first who has none gets one, with its fireflies.
UPDATE ring SET player_id = NULL WHERE player_id IN (SELECT id FROM player WHERE NOT connected);
UPDATE ring SET player_id = waiting, lantern_x = x, lantern_y = y, pull = 0, by_bot = 0
FROM (SELECT min(id) AS waiting FROM player WHERE connected AND id NOT IN (SELECT player_id FROM ring WHERE player_id NOT NULL))
WHERE waiting NOT NULL AND id = (SELECT min(id) FROM ring WHERE player_id IS NULL);

-- @on aim
-- Bots have no pointer.
UPDATE ring SET lantern_x = min(max(:x, 0), 2560), lantern_y = min(max(:y, 0), 1440), pull = :data IS 'lure', by_bot = 1
WHERE player_id = :player AND :x + :y NOT NULL;

-- @on lure
UPDATE ring SET by_bot = 0 WHERE player_id = :player;

-- @system carry
UPDATE ring SET lantern_x = min(max(p.x, 0), 2560), lantern_y = min(max(p.y, 0), 1440),
  pull = (SELECT total(action = 'lure') - total(action = 'scare') FROM held WHERE held.player_id = ring.player_id)
FROM pointer AS p WHERE p.player_id = ring.player_id AND NOT by_bot;

-- @system wander
-- Wild ones ride slow eddies, each a little off course. Tame ones circle their ring.
-- A tick takes a thirtieth of them. A range of ids is cheaper than turn(), since the other chunks are not even read.
UPDATE Flight
SET wish_x = 60 * cos(uptime / 6) * sin(x * (pi() / 640)) * cos(y * (pi() / 720))
           + 90 * (rand(Flight.entity_id, 1) - 0.5) + max(20 - x, 0) - max(x - 2540, 0),
    wish_y = -67.5 * cos(uptime / 6) * cos(x * (pi() / 640)) * sin(y * (pi() / 720))
           + 90 * (rand(Flight.entity_id, 2) - 0.5) + max(20 - y, 0) - max(y - 1420, 0)
FROM Position JOIN Home USING (entity_id), time
WHERE Position.entity_id = Flight.entity_id AND Flight.entity_id BETWEEN tick % 30 * 6667 + 1 AND tick % 30 * 6667 + 6667 AND ring = 0;
UPDATE Flight
SET wish_x = 0.3 * (ring_x - x) + 0.5 * (ring_y - y) + 200 * (rand(Flight.entity_id, 1) - 0.5),
    wish_y = 0.3 * (ring_y - y) - 0.5 * (ring_x - x) + 200 * (rand(Flight.entity_id, 2) - 0.5)
FROM Position JOIN Home USING (entity_id), time
WHERE Position.entity_id = Flight.entity_id AND Flight.entity_id BETWEEN tick % 30 * 6667 + 1 AND tick % 30 * 6667 + 6667 AND ring > 0;

-- @system shine
-- A lantern draws in those near it, and whirls them about.
UPDATE Flight
SET vx = vx + pull * dt * (900 * (lantern_x - p.x) + 300 * (lantern_y - p.y)) / (hypot(lantern_x - p.x, lantern_y - p.y) + 60),
    vy = vy + pull * dt * (900 * (lantern_y - p.y) - 300 * (lantern_x - p.x)) / (hypot(lantern_x - p.x, lantern_y - p.y) + 60)
FROM Position AS p, active
WHERE p.entity_id = Flight.entity_id AND pull <> 0
  AND (lantern_x - p.x) * (lantern_x - p.x) + (lantern_y - p.y) * (lantern_y - p.y) < 210 * 210;

-- @system fly
UPDATE Flight SET vx = vx + (wish_x - vx) * (2 * delta), vy = vy + (wish_y - vy) * (2 * delta) FROM time;
UPDATE Position SET x = x + vx * delta, y = y + vy * delta FROM Flight, time WHERE Flight.entity_id = Position.entity_id;

-- @system tame
-- Only a lantern that shines in its own ring tames, and it takes other rings' fireflies too.
UPDATE Home SET ring = active.id, ring_x = active.x, ring_y = active.y
FROM Position AS p, active, night
WHERE p.entity_id = Home.entity_id AND pull > 0 AND winner IS NULL AND hypot(lantern_x - active.x, lantern_y - active.y) < 130
  AND (p.x - active.x) * (p.x - active.x) + (p.y - active.y) * (p.y - active.y) < 130 * 130 AND ring <> active.id;

-- @system count every 4
UPDATE ring SET fireflies = (SELECT count(*) FROM Home WHERE Home.ring = (SELECT tick / 4 % 8 + 1 FROM time))
WHERE id = (SELECT tick / 4 % 8 + 1 FROM time);

-- @system referee
UPDATE night SET clock = clock + delta FROM time;
UPDATE night SET winner = (SELECT id FROM ring ORDER BY player_id IS NULL, fireflies DESC, id LIMIT 1) WHERE clock >= 90 AND winner IS NULL;
UPDATE Home SET ring = 0, ring_x = NULL, ring_y = NULL FROM night WHERE clock >= 96;
UPDATE night SET clock = 0, winner = NULL WHERE clock >= 96;

-- @draw
SELECT 'rect' AS shape, 0 AS x, 0 AS y, 2560 AS w, 1440 AS h, '#0a1210' AS color;
SELECT 'circle' AS shape, x, y, column1 AS r, iif(column2 NOT NULL, color || column2, '#0a1210') AS color
FROM (VALUES (134, '90'), (130, NULL), (130, '18')) CROSS JOIN ring WHERE player_id NOT NULL;
SELECT 'circle' AS shape, -(4 * id + column1) AS id, lantern_x AS x, lantern_y AS y, column2 AS r, color || column3 AS color
FROM ring, (VALUES (1, 210, '0e'), (2, 110, '10'), (3, 45, '20')) WHERE player_id NOT NULL AND pull <> 0;
-- The eye cannot tell more dots apart than these. Fireflies start at random, so the first in view are a fair sample
-- of all that are. The closer the view, the larger that share, until it is every one.
SELECT 'circle' AS shape, p.entity_id AS id, p.x, p.y, 0.25 + :view_w / 1300 AS r,
  ifnull((SELECT color FROM ring WHERE id = Home.ring), '#e6ecd0a0') AS color
FROM Position AS p CROSS JOIN Home USING (entity_id)
WHERE p.x BETWEEN :view_x - 9 AND :view_x + :view_w + 9 AND p.y BETWEEN :view_y - 9 AND :view_y + :view_h + 9
ORDER BY p.entity_id LIMIT 12000;
SELECT 'circle' AS shape, -(4 * id) AS id, lantern_x AS x, lantern_y AS y, 12 AS r, color FROM ring WHERE player_id NOT NULL;

SELECT 'rect' AS shape, 1 AS screen, 30 AS x, 30 AS y, 440 AS w, 104 + 56 * count(*) AS h, '#060b0ad8' AS color FROM ring WHERE player_id NOT NULL;
SELECT 'text' AS shape, 1 AS screen, 56 AS x, 50 AS y, 44 AS h, '#9fb3a6' AS color,
  iif(winner IS NULL, printf('Dawn in %d:%02d', ceil(90 - clock) / 60, ceil(90 - clock) % 60), 'Dawn') AS text FROM night;
SELECT 'text' AS shape, 1 AS screen, 56 AS x, 56 + 56 * row_number() OVER (ORDER BY fireflies DESC, ring.id) AS y, 44 AS h, color,
  printf('%,d   %s', fireflies, iif(player_id = :player, 'you', substr(name, 1, 12))) AS text
FROM ring JOIN player ON player.id = player_id;
SELECT 'text' AS shape, 1 AS screen, 1280 - 26 * length(text) AS x, 600 AS y, 110 AS h, text, color
FROM (SELECT substr(name, 1, 12) || ' wins!' AS text, color FROM night JOIN ring ON ring.id = winner JOIN player ON player.id = player_id);
SELECT 'rect' AS shape, 1 AS screen, 500 AS x, 1356 AS y, 1560 AS w, 60 AS h, '#060b0ad8' AS color;
SELECT 'text' AS shape, 1 AS screen, 540 AS x, 1366 AS y, 36 AS h, '#9fb3a6' AS color,
  'Hold the left button to lure fireflies into your ring  ·  the right one scares them  ·  the wheel zooms' AS text;

-- @bot every 4
-- Every ten seconds: out to another part of the meadow in the dark, and slowly home with the lantern lit.
WITH trip AS (
  SELECT x AS ring_x, y AS ring_y, (tick + 90 * id) % 600 / 600.0 AS part,
    1280 + 1000 * sin((tick + 90 * id) / 600 * 2.4 + id) AS far_x, 720 + 560 * cos((tick + 90 * id) / 600 * 1.7 + 2 * id) AS far_y
  FROM ring, time WHERE player_id = :player),
way AS (SELECT *, min(min(part * 10, max(0.85 - part, 0) / 0.65), 1) * min(900 / hypot(far_x - ring_x, far_y - ring_y), 1) AS out FROM trip)
SELECT 'aim' AS action, ring_x + out * (far_x - ring_x) AS x, ring_y + out * (far_y - ring_y) AS y, iif(part > 0.1, 'lure', 'dark') AS data FROM way;

-- @assert a lantern stays in the meadow
SELECT * FROM ring WHERE NOT (lantern_x BETWEEN 0 AND 2560 AND lantern_y BETWEEN 0 AND 1440);

-- @test only a lantern in its own ring tames
-- @input 1 aim 1280 720 lure
-- @run 2
-- @expect
SELECT count(*) = 0 FROM Home WHERE ring > 0;
-- @input 1 aim 330 720 lure
-- @run 2
-- @expect
SELECT count(*) > 1000, max(ring) = 1, max(hypot(x - 330, y - 720)) < 140 FROM Home JOIN Position USING (entity_id) WHERE ring > 0;

-- @test the fullest ring wins at dawn, and then all are wild again
UPDATE Home SET ring = 2, ring_x = 2230, ring_y = 720 WHERE entity_id <= 100;
UPDATE night SET clock = 89.2;
-- @run 50
-- @expect 2
SELECT player_id = :player, fireflies = 100 FROM night JOIN ring ON id = winner;
-- @do
UPDATE night SET clock = 96;
-- @run 1
-- @expect
SELECT winner IS NULL, (SELECT max(ring) FROM Home) = 0 FROM night;
