-- The camera. The wheel and the middle button need nothing here: the window zooms and pans by itself.
-- @bind ArrowLeft left "Scroll left"
-- @bind ArrowRight right "Scroll right"
-- @bind ArrowUp up "Scroll up"
-- @bind ArrowDown down "Scroll down"
-- @bind A left
-- @bind D right
-- @bind W up
-- @bind S down
-- @bind GamepadLeftStickLeft left
-- @bind GamepadLeftStickRight right
-- @bind GamepadLeftStickUp up
-- @bind GamepadLeftStickDown down
-- @bind Q home "Look at your base"
-- @bind GamepadY home

-- @local
-- Where the minimap is on the screen. It shows the map at a twelfth of its size.
CREATE TEMP VIEW minimap(x0, y0, w, h, scale) AS VALUES (20, 540, 224, 160, 12.0);

-- @ui left right up down

-- @ui home
UPDATE camera SET x = (SELECT home_x FROM me), y = (SELECT home_y FROM me);

-- @ui press
-- A press on the minimap moves the view at once, and then each frame does, until the button is let go.
UPDATE hand SET drag = 'minimap' FROM minimap, me
WHERE phase <> 'lobby' AND :screen_x - x0 BETWEEN 0 AND w AND :screen_y - y0 BETWEEN 0 AND h;
UPDATE camera SET x = (:screen_x - x0) * scale, y = (:screen_y - y0) * scale FROM hand, minimap WHERE drag = 'minimap';

-- @frame
UPDATE camera SET
  x = x + 900 * :dt / zoom * (('right' IN local.down) - ('left' IN local.down)),
  y = y + 900 * :dt / zoom * (('down' IN local.down) - ('up' IN local.down))
WHERE EXISTS (SELECT 1 FROM local.down WHERE action IN ('left', 'right', 'up', 'down'));
UPDATE camera SET x = (:screen_x - x0) * scale, y = (:screen_y - y0) * scale FROM hand, minimap WHERE drag = 'minimap';

-- A new battle starts at home.
UPDATE camera SET x = home_x, y = home_y, zoom = 1
FROM me, hand, match WHERE me.phase = 'battle' AND seat NOT NULL AND hand.round IS NOT match.round;
UPDATE hand SET round = match.round, placing = NULL
FROM me, match WHERE me.phase = 'battle' AND seat NOT NULL AND hand.round IS NOT match.round;
