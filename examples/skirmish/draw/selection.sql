-- The selection, on the ground beneath the units.

-- @draw
SELECT 'sprite' AS shape, 'effects' AS image, 4 AS frame, entity_id AS id, x, y + radius / 4 - 3 AS y,
  2.8 * radius + 8 AS w, 1.7 * radius + 4 AS h, iif(selected.seat = me.seat, '#eaffd0', '#ffcf45') AS color
FROM me, selected;

-- Where your selected units are bound, and where your selected buildings rally theirs.
SELECT 'circle' AS shape, goal_x AS x, goal_y AS y, 2.5 AS r, '#eaffd0b0' AS color
FROM me CROSS JOIN selected USING (seat) CROSS JOIN Walker USING (entity_id) WHERE goal_x NOT NULL AND moving;
SELECT 'sprite' AS shape, 'effects' AS image, 6 AS frame, rally_x AS x, rally_y - 16 AS y, 38 AS w, 38 AS h, color
FROM me CROSS JOIN selected USING (seat) CROSS JOIN Building USING (entity_id) WHERE rally_x NOT NULL;
