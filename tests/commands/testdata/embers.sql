-- Embers in component tables: column operations, a grid, births and deaths.
-- @game embers
-- @bind MouseLeft stoke

-- @setup
CREATE VIRTUAL TABLE Position USING component(x REAL NOT NULL, y REAL NOT NULL);
CREATE VIRTUAL TABLE Ember USING component(vx REAL DEFAULT 0, vy REAL DEFAULT 0, heat REAL DEFAULT 1, near INTEGER);
CREATE VIEW new_ember(x, y) AS SELECT 0, 0 WHERE 0;
CREATE TRIGGER kindle INSTEAD OF INSERT ON new_ember BEGIN
  INSERT INTO entity(name) VALUES ('ember');
  INSERT INTO Position VALUES (last_insert_rowid(), NEW.x, NEW.y);
  INSERT INTO Ember(entity_id) VALUES (last_insert_rowid());
END;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4500)
INSERT INTO new_ember SELECT 1280 * rand(i, 1), 720 * rand(i, 2) FROM n;

-- @on stoke
INSERT INTO new_ember VALUES (ifnull(:x, 0), ifnull(:y, 0));

-- @system drift
UPDATE Ember SET vx = vx + 9.1 * sin(y / 70), vy = vy - heat * hypot(vx, 0.3) / 7
FROM Position WHERE Position.entity_id = Ember.entity_id AND turn(16, Ember.entity_id);
UPDATE Position SET x = x + vx * delta, y = y - vy * delta FROM Ember, time WHERE Position.entity_id = Ember.entity_id;

-- @system cool every 30
UPDATE Ember SET heat = heat * 0.93 + 0.01 * rand(Ember.entity_id), near = (SELECT count(*) FROM Position AS b
  WHERE b.x BETWEEN a.x - 20 AND a.x + 20 AND b.y BETWEEN a.y - 20 AND a.y + 20)
FROM Position AS a WHERE a.entity_id = Ember.entity_id;
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Ember WHERE near > 17);

-- @draw
SELECT 'circle' AS shape, entity_id AS id, x, y, 2 AS r FROM Position WHERE x BETWEEN :view_x AND :view_x + :view_w;

-- @bot every 5
SELECT 'stoke' AS action, 1280 * rand(:player, 1) AS x, 720 * rand(:player, 2) AS y;
