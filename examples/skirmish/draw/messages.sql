-- Words for the player: a hint, and the chat.

-- @draw
-- The most pressing thing to say, if there is any.
WITH hint(text) AS MATERIALIZED (
  SELECT coalesce(
    (SELECT text FROM notice),
    (SELECT ifnull(problem, 'Click to build here, or right-click to cancel') FROM plot
      WHERE name = placing AND player_id = :player AND row = round(:pointer_y / 64) AND col = round(:pointer_x / 64)),
    (SELECT iif(made_by IS NULL, 'Build: ', 'Train: ') || name || ifnull('. ' || problem, '') FROM card
      WHERE :screen_y > 610 AND abs(:screen_x - x) < 40),
    CASE
      WHEN :paused THEN iif(seat IS NULL, 'Paused', 'Paused. You can still give orders; Space goes on')
      WHEN seat IS NULL THEN NULL
      WHEN EXISTS (SELECT 1 FROM Building CROSS JOIN Body USING (entity_id) WHERE Body.seat = me.seat AND hurt_at > uptime - 3)
        THEN 'Your base is under attack! Q takes you there'
      WHEN uptime > since + 90 THEN NULL
      WHEN NOT EXISTS (SELECT 1 FROM thing WHERE thing.seat = me.seat AND name = 'barracks') THEN 'Press V to build a barracks'
      WHEN NOT EXISTS (SELECT 1 FROM selected) THEN 'Drag a box round your army, or press E'
      WHEN gold >= 100 THEN 'X trains a soldier, C an archer, and Z a worker'
      ELSE 'Right-click to march. The enemy is across the river'
    END)
  FROM me, hand, match, time WHERE me.phase = 'battle')
SELECT 'rect' AS shape, 1 AS screen, 626 - 4.3 * length(text) AS x, 64 AS y, 28 + 8.6 * length(text) AS w, 30 AS h, '#171a2bc0' AS color,
  NULL AS text, NULL AS align FROM hint WHERE text NOT NULL
UNION ALL
SELECT 'text', 1, 640, 69, NULL, 19, '#fff6dc', text, 'center' FROM hint WHERE text NOT NULL;

-- A line stays for 20 seconds. Your own shows at once, in grey until it arrives.
WITH said AS (
  SELECT chat.id AS place, substr(name, 1, 16) || ': ' || line AS text, ifnull(color, '#c9c4d8') AS color
  FROM time, chat JOIN player ON player.id = chat.player_id LEFT JOIN seat USING (player_id) WHERE at > uptime - 20
  UNION ALL
  SELECT 1e15 + rowid, 'you: ' || substr(data, 1, 90), '#8b86a0' FROM pending WHERE action = 'say'),
placed AS (SELECT *, 524 - 26 * row_number() OVER (ORDER BY place DESC) AS y FROM said ORDER BY place DESC LIMIT 8)
SELECT 'rect' AS shape, 1 AS screen, 12 AS x, y, 26 + 7.9 * length(text) AS w, 24 AS h, '#171a2bc0' AS color, NULL AS text FROM placed
UNION ALL
SELECT 'rect', 1, 12, y, 4, 24, color, NULL FROM placed
UNION ALL
SELECT 'text', 1, 23, y + 3, NULL, 17, '#fff6dc', text FROM placed;
