-- The selection and its orders, on the ground beneath the units.

-- @draw
SELECT 'sprite' AS shape, 'effects' AS image, 4 AS frame, entity_id AS id, x, y + radius / 4 - 3 AS y,
  2.8 * radius + 8 AS w, 1.7 * radius + 4 AS h, iif(selected.seat = me.seat, '#d4ffa8', '#ffe9a8') AS color
FROM me, selected;

-- Where your selected units are bound.
SELECT 'circle' AS shape, goal_x AS x, goal_y AS y, 2.5 AS r, '#eaffd0b0' AS color
FROM me CROSS JOIN selected USING (seat) CROSS JOIN Walker USING (entity_id) WHERE goal_x NOT NULL;

-- An order shows before it reaches the world, which in a pause may take long. Only a unit's latest counts.
SELECT 'line' AS shape, Body.x, Body.y, last.x - Body.x AS w, last.y - Body.y AS h, 1 AS r, '#eaffd090' AS color
FROM (
  SELECT value AS id, max(pending.rowid), x, y FROM pending, json_each(iif(action = 'order' AND json_valid(data), data, NULL), '$.units')
  GROUP BY value) AS last
  CROSS JOIN Body ON entity_id = id;

SELECT 'sprite' AS shape, 'effects' AS image, 6 AS frame, x, y - 16 AS y, 38 AS w, 38 AS h, color
FROM me, (
  SELECT x, y FROM pending WHERE action = 'order'
  UNION ALL
  SELECT rally_x, rally_y FROM me CROSS JOIN selected USING (seat) CROSS JOIN Building USING (entity_id) WHERE rally_x NOT NULL);
