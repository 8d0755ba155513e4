-- An order shows before it reaches the world, which in a pause may take long. Only a unit's latest counts.

-- @local
CREATE TEMP VIEW promised AS
SELECT value AS unit, max(pending.rowid), x, y, iif(data ->> 'target' IS NULL, '#eaffd0', '#ffcf45') AS color
FROM pending CROSS JOIN json_each(data, '$.units') WHERE action = 'order' AND json_valid(data) GROUP BY value;

-- @draw
SELECT 'line' AS shape, Body.x, Body.y, promised.x - Body.x AS w, promised.y - Body.y AS h, 1 AS r, color || '90' AS color
FROM promised CROSS JOIN Body ON entity_id = unit;
SELECT DISTINCT 'sprite' AS shape, 'effects' AS image, 6 AS frame, x, y - 18 AS y, 42 AS w, 42 AS h, color FROM promised;
