-- Gathering. A worker's target is its mine until its load is full, and then a keep. Walking and digging are as in a fight.

-- @system find_work every 20
-- An idle worker takes the nearest mine, if one is close or its own has run out.
UPDATE Worker SET mine = (
  SELECT id FROM (
    SELECT it.entity_id AS id, hypot(it.x - me.x, it.y - me.y) AS gap
    FROM Body AS me, Body AS it WHERE me.entity_id = Worker.entity_id AND it.team = 0)
  WHERE gap < 330 OR mine NOT NULL ORDER BY gap, id LIMIT 1)
WHERE mine NOT IN (SELECT entity_id FROM Body WHERE team = 0) OR mine IS NULL AND EXISTS (
  SELECT 1 FROM Walker JOIN Fighter USING (entity_id) WHERE entity_id = Worker.entity_id AND goal_x IS NULL AND target IS NULL);

-- @system gather every 4
INSERT INTO event(at, what, seat, x, y) SELECT uptime, 'gold', seat, x, y FROM time, delivery ORDER BY entity_id;
UPDATE seat SET gold = gold + brought FROM (SELECT seat, sum(load) AS brought FROM delivery GROUP BY seat) WHERE id = seat;
UPDATE Worker SET load = 0 WHERE entity_id IN (SELECT entity_id FROM delivery);

UPDATE Fighter SET target = place, target_x = NULL, target_y = NULL, engaged = 0, calm_until = 1e9
FROM errand WHERE worker = entity_id AND target IS NOT place;
UPDATE Walker SET goal_x = NULL, goal_y = NULL WHERE entity_id IN (SELECT entity_id FROM Worker WHERE mine NOT NULL);

-- @system tax every 20
-- A trickle, so that a player without workers can start again.
UPDATE seat SET gold = gold + 1 WHERE id IN (SELECT seat FROM workshop WHERE name = 'keep');

-- @setup
-- Where each busy worker should go.
CREATE VIEW errand(worker, place) AS
SELECT entity_id, iif(load < full_load, (SELECT entity_id FROM Body WHERE entity_id = mine), (
  SELECT id FROM (
    SELECT keep.entity_id AS id, hypot(keep.x - me.x, keep.y - me.y) AS gap
    FROM workshop AS keep WHERE keep.name = 'keep' AND keep.team = me.team)
  ORDER BY gap, id LIMIT 1))
FROM Worker CROSS JOIN Body AS me USING (entity_id), rule WHERE mine NOT NULL;

-- The workers who have reached a keep with their load.
CREATE VIEW delivery AS
SELECT me.*, load FROM Worker CROSS JOIN Fighter USING (entity_id) CROSS JOIN Body AS me USING (entity_id)
  CROSS JOIN Body AS keep ON keep.entity_id = target
WHERE engaged AND keep.team = me.team;
