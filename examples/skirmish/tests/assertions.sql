-- @assert nobody is in debt
SELECT * FROM seat WHERE gold < 0;

-- @assert everything is on the map, and alive
SELECT * FROM Body WHERE x NOT BETWEEN 0 AND 2688 OR y NOT BETWEEN 0 AND 1920 OR hp <= 0;

-- @assert every target exists
SELECT * FROM Fighter WHERE target NOT NULL AND NOT EXISTS (SELECT 1 FROM Body WHERE entity_id = target);

-- @assert nobody strikes a friend
SELECT * FROM blow JOIN Body AS a ON a.entity_id = attacker JOIN Body AS b ON b.entity_id = target WHERE a.team = b.team;
