-- An order has a place, and data such as {"units": [7, 8], "target": 12}. With an enemy as its target it means attack,
-- with a mine gather, and otherwise go there. To a building it gives a rally point.

-- @setup
-- The units of the order in hand, numbered from 0.
CREATE TABLE ordered(id INTEGER PRIMARY KEY, place INTEGER);

-- @on order
SELECT reject(CASE
  WHEN NOT EXISTS (SELECT 1 FROM commander WHERE player_id = :player) THEN 'The battle is not on'
  WHEN (:x BETWEEN 0 AND 2688 AND :y BETWEEN 0 AND 1920) IS NOT TRUE THEN 'That is off the map'
  WHEN typeof(:data) <> 'text' OR NOT json_valid(:data) THEN 'An order needs a list of units'
  WHEN json_type(:data, '$.units') IS NOT 'array' THEN 'An order needs a list of units'
END);

-- Others' units are passed over, and so are those that fell while the order was on its way.
INSERT INTO ordered
SELECT entity_id, row_number() OVER (ORDER BY kind, entity_id) - 1 FROM Body
WHERE entity_id IN (SELECT value FROM json_each(:data, '$.units') WHERE type = 'integer')
  AND seat = (SELECT id FROM seat WHERE player_id = :player);

-- Each gets a spot of its own, on a spiral.
UPDATE Walker
SET goal_x = min(max(:x + 20 * sqrt(place) * cos(2.4 * place), 12), 2676),
    goal_y = min(max(:y + 20 * sqrt(place) * sin(2.4 * place), 12), 1908)
FROM ordered WHERE entity_id = id;
UPDATE Building SET rally_x = :x, rally_y = :y WHERE entity_id IN (SELECT id FROM ordered);

-- On the march they fight whom they meet, but not for the first seconds, so that they can retreat.
UPDATE Fighter SET target = NULL, target_x = NULL, target_y = NULL, calm_until = (SELECT uptime + 3 FROM time)
WHERE entity_id IN (SELECT id FROM ordered JOIN Walker ON Walker.entity_id = id);
UPDATE Fighter SET target = enemy.entity_id, calm_until = 1e9
FROM Body AS enemy, seat
WHERE Fighter.entity_id IN (SELECT id FROM ordered JOIN Walker ON Walker.entity_id = id)
  AND enemy.entity_id = :data ->> 'target' AND player_id = :player AND enemy.team = 3 - seat.team;
UPDATE Worker SET mine = (SELECT entity_id FROM thing WHERE entity_id = :data ->> 'target' AND name = 'mine')
WHERE entity_id IN (SELECT id FROM ordered);

DELETE FROM ordered;
