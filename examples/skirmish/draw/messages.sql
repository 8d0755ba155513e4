-- Words for the player: a hint, and the chat.

-- @draw
-- The most pressing thing to say, if there is any.
WITH hint(text) AS MATERIALIZED (
  SELECT coalesce(
    (SELECT text FROM notice),
    (SELECT ifnull(problem, 'Click to build here, or right-click to cancel') FROM plot
      WHERE name = placing AND player_id = :player AND row = round(:pointer_y / 64) AND col = round(:pointer_x / 64)),
    (SELECT iif(made_by IS NULL, 'Build: ', 'Train: ') || name || ifnull('. ' || problem, '') FROM shop
      WHERE :screen_y > 610 AND abs(:screen_x - x) < 40),
    CASE
      WHEN seat IS NULL THEN NULL
      WHEN :paused THEN 'You can give orders in a pause. Space goes on'
      WHEN EXISTS (SELECT 1 FROM Building CROSS JOIN Body USING (entity_id) WHERE Body.seat = me.seat AND hurt_at > uptime - 3)
        THEN 'Your base is under attack! Q takes you there'
      WHEN uptime > since + 90 THEN NULL
      WHEN NOT EXISTS (SELECT 1 FROM thing WHERE thing.seat = me.seat AND name = 'barracks') THEN 'Press V to build a barracks'
      WHEN NOT EXISTS (SELECT 1 FROM selected) THEN 'Drag a box round your army, or press E'
      WHEN gold >= 100 THEN 'X trains a soldier, C an archer, and Z a worker'
      ELSE 'Right-click to march. The enemy is across the river'
    END)
  FROM me, hand, match, time WHERE me.phase = 'battle')
SELECT 'text' AS shape, 1 AS screen, 'center' AS align, 640 AS x, 69 AS y, 19 AS h, '#fff6dc' AS color, '#171a2bc8' AS background, text
FROM hint WHERE text NOT NULL;

-- A line stays for 20 seconds. Your own shows at once, in grey until it arrives.
WITH said AS (
  SELECT chat.id AS place, substr(name, 1, 16) || ': ' || line AS text, ifnull(color, '#c9c4d8') AS color
  FROM time, chat JOIN player ON player.id = chat.player_id LEFT JOIN seat USING (player_id) WHERE at > uptime - 20
  UNION ALL
  SELECT 1e15 + rowid, 'you: ' || substr(data, 1, 90), '#c9c4d8' FROM pending WHERE action = 'say')
SELECT 'text' AS shape, 1 AS screen, 22 AS x, 530 - 30 * row_number() OVER (ORDER BY place DESC) AS y, 18 AS h, text, color,
  '#171a2bdc' AS background FROM said ORDER BY place DESC LIMIT 8;
