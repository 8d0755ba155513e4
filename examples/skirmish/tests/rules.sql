-- An entity with the id 999 makes those that a test spawns 1000, 1001 and so on.

-- @test an order moves only your own units, each to a spot of its own
UPDATE match SET phase = 'battle';
INSERT INTO entity(id) VALUES (999);
INSERT INTO spawn(name, seat, x, y) VALUES ('soldier', 1, 800, 1000), ('archer', 1, 800, 1000), ('soldier', 4, 1800, 900);
-- @input 1 order 1000 1000 {"units": [1000, 1001, 1001, 1002, 5, "x", null]}
-- @run 80
-- @expect 2
SELECT hypot(x - 1000, y - 1000) < 50 FROM Body WHERE entity_id IN (1000, 1001);
SELECT hypot(a.x - b.x, a.y - b.y) > 20 FROM Body AS a, Body AS b WHERE a.entity_id = 1000 AND b.entity_id = 1001;
SELECT hypot(x - 1800, y - 900) < 1 FROM Body WHERE entity_id = 1002;

-- @test a bad input is turned down with a reason
UPDATE match SET phase = 'battle';
-- @run 1
-- @input 1 order
-- @input 1 order 1e300 5 {"units": []}
-- @input 1 order 5 5 {"units
-- @input 1 order 5 5 {"units": 7}
-- @input 1 build 1e300 -1e300 tower
-- @input 1 build 704 832 mine
-- @input 1 train 0 0 keep
-- @input 1 team 0 0 2
-- @run 1
-- @expect
SELECT count(*) = 8, sum(message = 'That is off the map') = 2, sum(message = 'An order needs a list of units') = 2,
  sum(message LIKE 'You cannot%') = 3 FROM local.rejected;

-- @test units go round a wood, and stop at one that covers their goal
UPDATE match SET phase = 'battle';
INSERT INTO entity(id) VALUES (999);
INSERT INTO spawn(name, seat, x, y, goal_x, goal_y) VALUES ('soldier', 1, 680, 680, 1010, 680), ('soldier', 1, 880, 1080, 880, 1270);
-- @run 170
-- @expect 1
SELECT hypot(x - 1010, y - 680) < 12 FROM Body WHERE entity_id = 1000;
SELECT goal_x IS NULL, hypot(x - 880, y - 1270) BETWEEN 100 AND 120 FROM Body JOIN Walker USING (entity_id) WHERE entity_id = 1001;

-- @test a bridge is quicker than wading
UPDATE match SET phase = 'battle';
INSERT INTO entity(id) VALUES (999);
INSERT INTO spawn(name, seat, x, y, goal_x, goal_y) VALUES ('soldier', 1, 1280, 960, 1600, 960), ('soldier', 1, 1280, 850, 1600, 850);
-- @run 50
-- @expect 1
SELECT dry.x > wet.x + 30 FROM Body AS dry, Body AS wet WHERE dry.entity_id = 1000 AND wet.entity_id = 1001;

-- @test workers carry a mine's gold to the keep
UPDATE match SET phase = 'battle';
-- @run 260
-- @expect 1
SELECT gold >= 300 + 4 * 15 FROM seat WHERE id = 1;
SELECT (SELECT sum(max_hp - hp) FROM thing WHERE name = 'mine') - (SELECT sum(load) FROM Worker) = gold - 300 - 13 FROM seat WHERE id = 1;

-- @test workers move on when their mine runs out
UPDATE match SET phase = 'battle';
-- @run 30
-- @do
UPDATE Body SET hp = 0 WHERE team = 0 AND x = 250;
-- @run 30
-- @expect 1
SELECT EXISTS (SELECT 1 FROM thing WHERE entity_id = mine AND name = 'mine') FROM Worker;

-- @test a soldier needs a finished barracks, and gold
UPDATE match SET phase = 'battle';
-- @run 1
-- @do
DELETE FROM entity WHERE name = 'worker';
-- @input 1 build 448 960 barracks
-- @input 1 build 1600 1024 barracks
-- @input 1 build 640 832 barracks
-- @input 1 train 0 0 soldier
-- @run 165
-- @input 1 train 0 0 soldier
-- @input 1 train 0 0 archer
-- @input 1 train 0 0 archer
-- @input 1 train 0 0 soldier
-- @run 105
-- @expect
SELECT group_concat(message, '. ') = 'Something is in the way. Too far from your units and buildings. You need a barracks. Not enough gold'
FROM local.rejected;
SELECT count(*) = 5 FROM thing WHERE name = 'soldier';
SELECT count(*) = 2 FROM training;

-- @test enemies fight when they meet, and a soldier beats an archer
UPDATE match SET phase = 'battle';
INSERT INTO entity(id) VALUES (999);
INSERT INTO spawn(name, seat, x, y) VALUES ('soldier', 1, 1450, 960), ('archer', 4, 1650, 960);
-- @run 200
-- @expect 2
SELECT entity_id = 1000, hp < max_hp FROM thing WHERE entity_id IN (1000, 1001);

-- @test an attack goes for its target, and a friend is none
UPDATE match SET phase = 'battle';
INSERT INTO entity(id) VALUES (999);
INSERT INTO spawn(name, seat, x, y)
VALUES ('archer', 1, 1500, 960), ('mine', 0, 1500, 1060), ('barracks', 4, 1560, 880), ('barracks', 4, 1700, 960), ('worker', 1, 900, 960);
-- @input 1 order 1700 960 {"units": [1000], "target": 1003}
-- @input 1 order 1500 960 {"units": [1004], "target": 1000}
-- @run 40
-- @expect 2
SELECT (hp < max_hp) = (entity_id = 1003) FROM thing WHERE entity_id BETWEEN 1000 AND 1003;
SELECT target IS NULL FROM Fighter WHERE entity_id = 1004;

-- @test what a team has left behind stays explored
UPDATE match SET phase = 'battle';
INSERT INTO spawn(name, seat, x, y) VALUES ('soldier', 1, 1344, 960);
-- @run 10
-- @expect 2
SELECT level = iif(team = 1, 2, 0) FROM sight WHERE row = 15 AND col = 21;
-- @do
DELETE FROM entity WHERE name = 'soldier';
-- @run 10
-- @expect
SELECT level = 1 FROM sight WHERE team = 1 AND row = 15 AND col = 21;
