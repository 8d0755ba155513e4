-- Fighting: finding a target, striking it, and the end of those who fall.

-- @setup
-- A blow on its way: an arrow in flight, or a sword in its swing.
CREATE TABLE blow(id INTEGER PRIMARY KEY AUTOINCREMENT, attacker INTEGER, weapon TEXT, damage INTEGER, target INTEGER,
  at REAL, lands_at REAL, x REAL, y REAL, to_x REAL, to_y REAL);

-- @system look_for_enemies every 4
-- The nearest enemy that is close, or else the nearest of a few in view. Those who already fight look less often.
UPDATE Fighter SET (target, target_x, target_y, target_r) = (
  SELECT entity_id, x, y, radius FROM Body WHERE entity_id = ifnull(
    (SELECT id FROM (
      SELECT entity_id AS id, hypot(x - me.x, y - me.y) AS gap FROM Body
      WHERE x BETWEEN me.x - 50 AND me.x + 50 AND y BETWEEN me.y - 50 AND me.y + 50 AND team = 3 - me.team) ORDER BY gap, id LIMIT 1),
    (SELECT id FROM (
      SELECT entity_id AS id, hypot(x - me.x, y - me.y) AS gap FROM Body
      WHERE x BETWEEN me.x - 230 AND me.x + 230 AND y BETWEEN me.y - 230 AND me.y + 230 AND team = 3 - me.team
      ORDER BY entity_id DESC LIMIT 8) ORDER BY gap, id LIMIT 1)))
FROM Body AS me
WHERE turn((SELECT turns FROM crowd) * iif(engaged, 4, 2), Fighter.entity_id) AND calm_until <= (SELECT uptime FROM time)
  AND me.entity_id = Fighter.entity_id;

-- @system track_targets every 2
UPDATE Fighter SET target_x = x, target_y = y, target_r = radius
FROM Body WHERE turn((SELECT turns FROM crowd), Fighter.entity_id) AND Body.entity_id = target;
UPDATE Fighter SET engaged = ifnull(hypot(target_x - x, target_y - y) <= reach + target_r, 0)
FROM Body WHERE Body.entity_id = Fighter.entity_id;

-- @system strike every 2
INSERT INTO blow(attacker, weapon, damage, target, at, lands_at, x, y, to_x, to_y)
SELECT entity_id, weapon, damage, target, uptime, uptime + iif(weapon = 'bow', 0.5, 0.1), x, y - iif(speed > 0, 0, 50), target_x, target_y
FROM time, match CROSS JOIN Fighter CROSS JOIN Body USING (entity_id) CROSS JOIN kind ON kind.id = Body.kind
WHERE phase = 'battle' AND engaged = 1 AND ready_at <= uptime
  AND team <> (SELECT team FROM Body WHERE entity_id = target) -- a worker does not strike its keep
ORDER BY entity_id;
UPDATE Fighter SET ready_at = uptime + reload * (0.9 + 0.2 * rand(entity_id)) FROM time WHERE engaged AND ready_at <= uptime;

-- @system land_blows
UPDATE Body SET hp = hp - damage, hurt_at = uptime
FROM (SELECT target, sum(damage) AS damage, uptime FROM time CROSS JOIN blow WHERE lands_at <= uptime GROUP BY target)
WHERE entity_id = target;
-- What a pick takes from a mine is the worker's load.
UPDATE Worker SET load = load + damage
FROM time CROSS JOIN blow WHERE lands_at <= uptime AND weapon = 'pick' AND attacker = entity_id AND target = mine;
DELETE FROM blow WHERE lands_at <= (SELECT uptime FROM time);

-- @system bury
INSERT INTO event(at, what, seat, x, y)
SELECT uptime, iif(made_by IS NULL, 'ruin', 'fall'), seat, x, y FROM time, thing WHERE hp <= 0 ORDER BY entity_id;
UPDATE Fighter SET target = NULL, target_x = NULL, target_y = NULL, engaged = 0, calm_until = 0
WHERE target IN (SELECT entity_id FROM Body WHERE hp <= 0);
DELETE FROM entity WHERE id IN (SELECT entity_id FROM Body WHERE hp <= 0);
