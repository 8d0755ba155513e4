-- A million entities that move.
-- @game million

-- @setup
CREATE VIRTUAL TABLE Position USING component(x REAL, y REAL, z REAL);
CREATE VIRTUAL TABLE LinearVelocity USING component(x REAL, y REAL, z REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000) INSERT INTO entity(id) SELECT i FROM n;
INSERT INTO Position SELECT id, rand(id, 1), rand(id, 2), rand(id, 3) FROM entity;
INSERT INTO LinearVelocity SELECT id, rand(id, 4), rand(id, 5), rand(id, 6) FROM entity;

-- @system move
UPDATE Position
SET x = Position.x + LinearVelocity.x * time.delta, y = Position.y + LinearVelocity.y * time.delta, z = Position.z + LinearVelocity.z * time.delta
FROM LinearVelocity JOIN time WHERE Position.entity_id = LinearVelocity.entity_id;
