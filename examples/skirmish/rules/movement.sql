-- Walking. Each unit feels around when it is its turn. All the rest runs on columns, on every tick.

-- @system feel_neighbours every 2
-- Each neighbour pushes it away, the harder the nearer. Whole numbers add up the same in any order. Chance parts two on one spot.
UPDATE Walker SET (neighbours, push_x, push_y) = (
  SELECT count(*) - 1, total(round(dx * force)), total(round(dy * force)) + (count(*) > 1) * (rand(Walker.entity_id) - 0.5)
  FROM (
    SELECT me.x - it.x AS dx, me.y - it.y AS dy, 100 / (hypot(me.x - it.x, me.y - it.y) + 0.01) - 3 AS force
    FROM Body AS me CROSS JOIN Body AS it ON it.x BETWEEN me.x - 26 AND me.x + 26 AND it.y BETWEEN me.y - 22 AND me.y + 22
    WHERE me.entity_id = Walker.entity_id))
WHERE turn((SELECT turns FROM crowd), entity_id);

-- @system feel_ground every 4
UPDATE Walker SET
  (rock_x, rock_y, rock_r) = (
    SELECT x, y, r FROM (
      SELECT o.*, hypot(o.x - me.x, o.y - me.y) - r AS gap
      FROM Obstacle AS o WHERE o.x BETWEEN me.x - 320 AND me.x + 320 AND o.y BETWEEN me.y - 320 AND me.y + 320)
    WHERE gap < 90 ORDER BY gap, entity_id LIMIT 1),
  wading = (SELECT water = 2 AND road = 0 FROM corner WHERE row = round(me.y / 64) AND col = round(me.x / 64))
FROM Body AS me WHERE turn((SELECT turns FROM crowd), Walker.entity_id) AND me.entity_id = Walker.entity_id;

-- @system steer
-- It has arrived at its goal, or at the crowd or the obstacle that covers it.
UPDATE Walker SET goal_x = NULL, goal_y = NULL
FROM Body WHERE Body.entity_id = Walker.entity_id AND turn(2, Walker.entity_id) AND goal_x NOT NULL
  AND (hypot(goal_x - x, goal_y - y) < 8 + 12 * min(neighbours, 3)
    OR rock_r NOT NULL AND max(hypot(goal_x - rock_x, goal_y - rock_y), hypot(x - rock_x, y - rock_y)) < rock_r + 18);
-- A target comes before a goal.
UPDATE Walker SET moving = NOT engaged AND ifnull(target_x, goal_x) NOT NULL,
  heading = ifnull(atan2(ifnull(target_y, goal_y) - y, ifnull(target_x, goal_x) - x), heading)
FROM Body JOIN Fighter USING (entity_id) WHERE Body.entity_id = Walker.entity_id;
-- With an obstacle ahead it follows the edge, on the side that it was leaning to.
UPDATE Walker SET heading = atan2(rock_y - y, rock_x - x) + iif(sin(heading - atan2(rock_y - y, rock_x - x)) < 0, -pi() / 2, pi() / 2)
FROM Body WHERE Body.entity_id = Walker.entity_id AND moving AND rock_r NOT NULL AND hypot(rock_x - x, rock_y - y) < rock_r + 16
  AND (rock_x - x) * cos(heading) + (rock_y - y) * sin(heading) > 0;
-- With someone in its way it steps aside, so two can pass, and a crowd flows round its enemy.
UPDATE Walker SET heading = heading + iif(push_y * cos(heading) < push_x * sin(heading), -1.2, 1.2)
WHERE moving AND neighbours > 0 AND push_x * cos(heading) + push_y * sin(heading) < -25;

-- @system walk
UPDATE Body SET x = x + delta * speed * iif(wading, 0.55, 1) * cos(heading), y = y + delta * speed * iif(wading, 0.55, 1) * sin(heading)
FROM Walker, time WHERE Walker.entity_id = Body.entity_id AND moving;
-- Whoever was pushed into an obstacle, or built upon, slides out.
UPDATE Body SET x = x + 4 * cos(atan2(y - rock_y, x - rock_x)), y = y + 4 * sin(atan2(y - rock_y, x - rock_x))
FROM Walker WHERE Walker.entity_id = Body.entity_id AND rock_r NOT NULL AND hypot(x - rock_x, y - rock_y) < rock_r + 6;
-- A push lasts until the next turn, so it is spread over the ticks between.
UPDATE Body SET x = min(max(x + push_x * (1.5 * delta / turns), 8), 2680), y = min(max(y + push_y * (1.5 * delta / turns), 8), 1912)
FROM Walker, time, crowd WHERE Walker.entity_id = Body.entity_id;
