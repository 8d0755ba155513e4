-- Walking. Each unit feels around now and then. All the rest runs on columns, on every tick.

-- @system feel_neighbours
-- Those nearer than 26 push it away. Whole numbers add up the same in any order, and the ids part two on one spot.
UPDATE Walker SET (push_x, push_y) = (
  SELECT total(round(3 * (26 - gap) * dx / gap)), total(round(3 * (26 - gap) * dy / gap))
  FROM (
    SELECT me.x - it.x + 0.1 * sign(me.entity_id - it.entity_id) AS dx, me.y - it.y AS dy, hypot(me.x - it.x, me.y - it.y) + 0.1 AS gap
    FROM Body AS me CROSS JOIN Body AS it ON it.x BETWEEN me.x - 24 AND me.x + 24 AND it.y BETWEEN me.y - 24 AND me.y + 24
    WHERE me.entity_id = Walker.entity_id AND it.entity_id <> me.entity_id)
  WHERE gap < 26)
WHERE turn(4, entity_id);

-- @system feel_ground
UPDATE Walker SET
  (rock_x, rock_y, rock_r) = (
    SELECT x, y, r FROM (
      SELECT o.*, hypot(o.x - me.x, o.y - me.y) - r AS gap
      FROM Obstacle AS o WHERE o.x BETWEEN me.x - 320 AND me.x + 320 AND o.y BETWEEN me.y - 320 AND me.y + 320)
    WHERE gap < 50 ORDER BY gap, entity_id LIMIT 1),
  wading = (SELECT water = 2 AND road = 0 FROM corner WHERE row = round(me.y / 64) AND col = round(me.x / 64))
FROM Body AS me WHERE turn(8, Walker.entity_id) AND me.entity_id = Walker.entity_id;

-- @system steer
-- It has arrived at its goal, or at the obstacle that covers it.
UPDATE Walker SET goal_x = NULL, goal_y = NULL
FROM Body WHERE Body.entity_id = Walker.entity_id AND goal_x NOT NULL
  AND (hypot(goal_x - x, goal_y - y) < 10 OR max(hypot(goal_x - rock_x, goal_y - rock_y), hypot(x - rock_x, y - rock_y)) < rock_r + 18);
-- A target comes before a goal.
UPDATE Walker SET moving = NOT engaged AND ifnull(target_x, goal_x) NOT NULL,
  heading = coalesce(atan2(target_y - y, target_x - x), atan2(goal_y - y, goal_x - x), heading)
FROM Body JOIN Fighter USING (entity_id) WHERE Body.entity_id = Walker.entity_id;
-- With an obstacle ahead, it follows the edge, on the side that it was leaning to.
UPDATE Walker SET heading = atan2(rock_y - y, rock_x - x) + iif(sin(heading - atan2(rock_y - y, rock_x - x)) < 0, -pi() / 2, pi() / 2)
FROM Body WHERE Body.entity_id = Walker.entity_id AND moving AND hypot(rock_x - x, rock_y - y) < rock_r + 16
  AND (rock_x - x) * cos(heading) + (rock_y - y) * sin(heading) > 0;

-- @system walk
UPDATE Body SET
  x = min(max(x + delta * (moving * speed * iif(wading, 0.55, 1) * cos(heading) + push_x), 8), 2680),
  y = min(max(y + delta * (moving * speed * iif(wading, 0.55, 1) * sin(heading) + push_y), 8), 1912)
FROM Walker, time WHERE Walker.entity_id = Body.entity_id;
-- Whoever was pushed into an obstacle, or built upon, slides out.
UPDATE Body SET
  x = min(max(x + 4 * cos(atan2(y - rock_y, x - rock_x)), 8), 2680),
  y = min(max(y + 4 * sin(atan2(y - rock_y, x - rock_x)), 8), 1912)
FROM Walker WHERE Walker.entity_id = Body.entity_id AND hypot(x - rock_x, y - rock_y) < rock_r + 6;
