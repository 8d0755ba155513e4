-- Selecting: by a click, by a box, and by numbered groups.
-- @bind MouseLeft press let_go "Select, or drag a box"
-- @bind Shift add "Hold to add to the selection"
-- @bind E army "Select your whole army"
-- @bind GamepadX army
-- @bind Ctrl+Digit1 store1 "Make group 1"
-- @bind Ctrl+Digit2 store2 "Make group 2"
-- @bind Ctrl+Digit3 store3 "Make group 3"
-- @bind Ctrl+Digit4 store4 "Make group 4"
-- @bind Digit1 recall1 "Select group 1"
-- @bind Digit2 recall2 "Select group 2"
-- @bind Digit3 recall3 "Select group 3"
-- @bind Digit4 recall4 "Select group 4"

-- @local
-- An id is never used again, so those of the fallen can stay: they join with nothing.
CREATE TABLE local.selection(id INTEGER PRIMARY KEY);
CREATE TABLE local.squad(digit TEXT, id INTEGER);
CREATE TEMP VIEW selected AS SELECT seen.* FROM selection CROSS JOIN seen ON entity_id = id;

-- @ui add

-- @ui press
UPDATE hand SET drag = 'box', from_x = :x, from_y = :y FROM me WHERE phase <> 'lobby' AND drag IS NULL AND placing IS NULL;

-- @ui let_go
DELETE FROM selection WHERE (SELECT drag FROM hand) = 'box' AND 'add' NOT IN local.down;
-- A box takes your own units, or anyone's if you only watch.
INSERT OR IGNORE INTO selection
SELECT entity_id FROM hand, me, seen
WHERE drag = 'box' AND hypot(:x - from_x, :y - from_y) >= 8 AND made_by NOT NULL AND seen.seat = ifnull(me.seat, seen.seat)
  AND x BETWEEN min(from_x, :x) - 8 AND max(from_x, :x) + 8 AND y BETWEEN min(from_y, :y) AND max(from_y, :y) + 28;
-- A click takes the nearest thing, whose body is a little above its feet.
INSERT OR IGNORE INTO selection
SELECT entity_id FROM hand, seen
WHERE drag = 'box' AND hypot(:x - from_x, :y - from_y) < 8 AND hypot(x - :x, y - 16 - :y) < radius + 14
ORDER BY hypot(x - :x, y - 16 - :y), entity_id LIMIT 1;
UPDATE hand SET drag = NULL;

-- @ui army
DELETE FROM selection;
INSERT INTO selection SELECT entity_id FROM me CROSS JOIN thing USING (seat) WHERE made_by = 'barracks';

-- @ui store1 store2 store3 store4
DELETE FROM squad WHERE digit = substr(:action, -1);
INSERT INTO squad SELECT substr(:action, -1), id FROM selection;

-- @ui recall1 recall2 recall3 recall4
DELETE FROM selection WHERE 'add' NOT IN local.down;
INSERT OR IGNORE INTO selection SELECT id FROM squad WHERE digit = substr(:action, -1);
