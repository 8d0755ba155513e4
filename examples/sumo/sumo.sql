-- Sumo: push the others out of a shrinking ring. The last one in wins the bout.
-- @game sumo
-- @predict
-- @bind ArrowLeft left
-- @bind ArrowRight right
-- @bind ArrowUp up
-- @bind ArrowDown down
-- @bind A left
-- @bind D right
-- @bind W up
-- @bind S down
-- @bind X dash
-- @bind Enter dash

-- @setup
-- x and y count from the middle of the ring. A wrestler can dash when `rest` is 0.
CREATE TABLE Wrestler(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  player_id INTEGER UNIQUE, x REAL, y REAL, vx REAL DEFAULT 0, vy REAL DEFAULT 0, facing REAL, rest REAL DEFAULT 0);
CREATE TABLE score(player_id INTEGER PRIMARY KEY, wins INTEGER);
-- One row. `clock` counts up from -2, and the fight starts at 0.
CREATE TABLE bout(clock REAL, radius REAL, ended REAL, winner INTEGER);
INSERT INTO bout VALUES (-2, 290, NULL, NULL);
CREATE TABLE direction(action TEXT, dx INTEGER, dy INTEGER);
INSERT INTO direction VALUES ('left', -1, 0), ('right', 1, 0), ('up', 0, -1), ('down', 0, 1);

-- Inserting into this view makes an entity and its component.
CREATE VIEW new_wrestler(player_id) AS SELECT NULL WHERE 0;
CREATE TRIGGER make_wrestler INSTEAD OF INSERT ON new_wrestler BEGIN
  INSERT INTO entity(name) VALUES ('wrestler');
  INSERT INTO Wrestler(entity_id, player_id) VALUES (last_insert_rowid(), new.player_id);
END;

-- A player who is alone gets a dummy, number 0, to wrestle.
CREATE VIEW roster(player_id, name, color) AS
SELECT id, substr(name, 1, 12), '#' || substr('ffb000 3ec1ff ff5d8f 7ee081 b58cff ff7a45 4de3c8 f2f26b', (id - 1) % 8 * 7 + 1, 6)
FROM player WHERE connected
UNION ALL SELECT 0, 'dummy', '#9aa0ab' WHERE (SELECT count(*) FROM player WHERE connected) = 1;

-- @on dash
UPDATE Wrestler SET vx = vx + 430 * cos(facing), vy = vy + 430 * sin(facing), rest = 1.5
FROM bout WHERE player_id = :player AND rest = 0 AND clock >= 0;

-- @system line_up
-- During the countdown everyone gets a wrestler and a place. Whoever joins later is in the next bout.
INSERT INTO new_wrestler SELECT player_id FROM bout CROSS JOIN roster
WHERE clock < 0 AND player_id NOT IN (SELECT player_id FROM Wrestler) ORDER BY player_id;
UPDATE Wrestler SET x = -190 * cos(angle), y = -190 * sin(angle), facing = angle
FROM (SELECT entity_id AS id, 2 * pi() * cume_dist() OVER (ORDER BY player_id DESC) AS angle FROM bout CROSS JOIN Wrestler WHERE clock < 0)
WHERE id = entity_id;

-- @system steer
-- Players go where their held keys point. The dummy plods towards its opponent.
WITH wish(id, angle, force) AS (
  SELECT player_id, atan2(sum(dy), sum(dx)), 620 FROM held JOIN direction USING (action) GROUP BY player_id HAVING sum(dx) OR sum(dy)
  UNION ALL
  SELECT 0, atan2(b.y - a.y, b.x - a.x), 330 FROM Wrestler AS a, Wrestler AS b
  WHERE a.player_id = 0 AND b.player_id = (SELECT max(player_id) FROM Wrestler))
UPDATE Wrestler SET vx = vx + force * cos(angle) * delta, vy = vy + force * sin(angle) * delta, facing = angle
FROM wish, time, bout WHERE id = player_id AND clock >= 0;

-- @system collide
-- Two who touch trade their speed along the line between them, and spring apart.
-- A sum of floats depends on its order, so it is given one.
WITH touch AS (
  SELECT a.entity_id AS id, b.entity_id AS other, atan2(a.y - b.y, a.x - b.x) AS angle,
    b.vx - a.vx AS dvx, b.vy - a.vy AS dvy, 60 - hypot(a.x - b.x, a.y - b.y) AS overlap
  FROM bout CROSS JOIN Wrestler AS a, Wrestler AS b WHERE clock >= 0 AND id <> other AND overlap > 0),
shove AS (SELECT *, max(0, dvx * cos(angle) + dvy * sin(angle)) + 4 * overlap AS speed FROM touch)
UPDATE Wrestler SET vx = vx + ax, vy = vy + ay
FROM (SELECT id, sum(speed * cos(angle) ORDER BY other) AS ax, sum(speed * sin(angle) ORDER BY other) AS ay FROM shove GROUP BY id)
WHERE id = entity_id;

-- @system move
UPDATE Wrestler SET x = x + vx * delta, y = y + vy * delta, vx = vx * (1 - 2.4 * delta), vy = vy * (1 - 2.4 * delta), rest = max(0, rest - delta)
FROM time;
UPDATE bout SET clock = clock + delta, radius = radius - iif(clock > 3 AND ended IS NULL, 11 * delta, 0) FROM time;

-- @system referee
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Wrestler, bout
  WHERE (hypot(x, y) > radius AND ended IS NULL) OR player_id NOT IN (SELECT player_id FROM roster));
UPDATE bout SET ended = clock, winner = (SELECT player_id FROM Wrestler)
WHERE clock >= 0 AND ended IS NULL AND (SELECT count(*) FROM Wrestler) <= 1;
INSERT INTO score SELECT winner, 1 FROM bout WHERE ended = clock AND winner IS NOT NULL ON CONFLICT DO UPDATE SET wins = wins + 1;
DELETE FROM entity WHERE (SELECT clock > ended + 2 FROM bout);
UPDATE bout SET clock = -2, radius = 290, ended = NULL, winner = NULL WHERE clock > ended + 2;

-- @draw
SELECT 'circle' AS shape, 640 AS x, 360 AS y, column1 AS r, column2 AS color
FROM (VALUES (305, '#1b1a20'), ((SELECT radius + 6 FROM bout), '#e0c9a0'), ((SELECT radius FROM bout), '#3d3029'));
-- A halo while the dash is ready, then the hands, the body, the head and the name.
SELECT 'circle' AS shape, entity_id AS id, 640 + x AS x, 360 + y AS y, 37 AS r, color || '40' AS color
FROM Wrestler JOIN roster USING (player_id) WHERE rest = 0 AND player_id > 0;
SELECT 'circle' AS shape, entity_id || column1 AS id, 640 + x + 33 * cos(facing + column2) AS x, 360 + y + 33 * sin(facing + column2) AS y,
  9 AS r, '#f0d2b0' AS color FROM Wrestler, (VALUES ('left', -0.75), ('right', 0.75));
SELECT 'circle' AS shape, entity_id AS id, 640 + x AS x, 360 + y AS y, 30 AS r, color FROM Wrestler JOIN roster USING (player_id);
SELECT 'circle' AS shape, entity_id AS id, 640 + x + 9 * cos(facing) AS x, 360 + y + 9 * sin(facing) AS y, 13 AS r, '#1b1a20' AS color
FROM Wrestler;
SELECT 'text' AS shape, entity_id AS id, 640 + x - 4.5 * length(label) AS x, 296 + y AS y, 18 AS h, label AS text
FROM Wrestler JOIN (SELECT player_id, iif(player_id = :player, 'you', name) AS label FROM roster) USING (player_id);
SELECT 'text' AS shape, 1 AS screen, 40 AS x, 34 * row_number() OVER (ORDER BY wins DESC, player_id) AS y, 26 AS h, color,
  ifnull(wins, 0) || '   ' || name AS text
FROM roster LEFT JOIN score USING (player_id) ORDER BY y LIMIT 16;
SELECT 'text' AS shape, 1 AS screen, 640 - 13 * length(text) AS x, 130 AS y, 56 AS h, text, color FROM (
  SELECT iif(clock < 0, 'Ready', ifnull(name || ' wins!', 'A draw')) AS text, color
  FROM bout LEFT JOIN roster ON player_id = winner WHERE clock < 0 OR ended IS NOT NULL);
SELECT 'text' AS shape, 1 AS screen, 480 AS x, 682 AS y, 18 AS h, '#9aa0ab' AS color,
  iif(:player = 0 OR :player IN (SELECT player_id FROM Wrestler), 'Arrows or WASD move  ·  X or Enter dashes', 'Watch for now: you are in the next bout') AS text;

-- @bot every 6
-- Go for the nearest rival, or for the middle when sliding towards the edge. Only keys that change are
-- sent, and nothing while earlier inputs are on their way, since `held` does not show those yet.
WITH plan AS (
  SELECT hypot(me.x + 0.4 * me.vx, me.y + 0.4 * me.vy) > radius - 40 AS unsafe, hypot(it.x - me.x, it.y - me.y) AS gap,
    atan2(-me.y, -me.x) AS inward, atan2(it.y - me.y, it.x - me.x) + rand(:player, 'aim') - 0.5 AS attack, me.facing, me.rest
  FROM Wrestler AS me, Wrestler AS it, bout
  WHERE me.player_id = :player AND it.player_id <> :player AND clock >= 0 AND :pending = 0 ORDER BY gap, it.player_id LIMIT 1)
SELECT action, dx * cos(iif(unsafe, inward, attack)) + dy * sin(iif(unsafe, inward, attack)) > 0.38 AS hold FROM plan, direction
WHERE hold <> (action IN (SELECT action FROM held WHERE player_id = :player))
UNION ALL
SELECT 'dash', NULL FROM plan WHERE rest = 0 AND NOT unsafe AND gap < 130 AND cos(attack - facing) > 0.9 AND rand(:player) < 0.3
ORDER BY action;

-- @assert every wrestler has a place
SELECT * FROM Wrestler WHERE x IS NULL OR y IS NULL OR rest NOT BETWEEN 0 AND 1.5;

-- @test nobody moves before the bout starts
-- @hold 1 right
-- @input 2 dash
-- @run 60
-- @expect
SELECT clock < 0 FROM bout;
SELECT vx = 0, vy = 0 FROM Wrestler;

-- @test a held key steers until it is let go
UPDATE bout SET clock = 0;
-- @hold 2 up
-- @run 10
-- @expect
SELECT vy < -50 FROM Wrestler WHERE player_id = 2;
-- @release 2 up
-- @run 60
-- @expect
SELECT vy > -20 FROM Wrestler WHERE player_id = 2;
SELECT vy = 0 FROM Wrestler WHERE player_id = 1;

-- @test a second dash must wait
UPDATE bout SET clock = 0;
-- @input 2 dash
-- @input 2 dash
-- @run 1
-- @expect
SELECT hypot(vx, vy) BETWEEN 400 AND 430, rest > 1 FROM Wrestler WHERE player_id = 2;

-- @test whoever leaves the ring loses, and a new bout follows
UPDATE bout SET clock = 0;
UPDATE Wrestler SET x = 300 WHERE player_id = 1;
-- @run 1
-- @expect 2
SELECT winner = :player FROM bout;
SELECT player_id = :player, wins = 1 FROM score;
-- @run 125
-- @expect
SELECT clock < 0, (SELECT count(*) FROM Wrestler) = 2 FROM bout;

-- @test a player who is alone gets a dummy
-- @expect 1
SELECT group_concat(player_id ORDER BY player_id) = '0,1' FROM Wrestler;
