-- What is heard after each tick. A sound with an x and a y fades as the camera leaves it.

-- @audio
SELECT 'tune' AS sound, 1 AS loop, iif(phase = 'battle', 0.15, 0.35) AS volume FROM match;
SELECT iif(phase = 'battle', 'horn', 'fanfare') AS sound, 0.6 AS volume FROM match, time WHERE phase <> 'lobby' AND since = uptime;

-- A few blows are as loud as a thousand, and the fog keeps its secrets.
SELECT blow.weapon AS sound, blow.x, blow.y, iif(blow.weapon = 'pick', 0.15, 0.35) AS volume
FROM time CROSS JOIN blow CROSS JOIN in_view ON entity_id = attacker WHERE at = uptime ORDER BY blow.id LIMIT 4;
SELECT what AS sound, x, y, iif(what = 'gold', 0.25, 0.6) AS volume FROM time CROSS JOIN event, me
WHERE at = uptime AND (what IN ('fall', 'ruin') OR event.seat = me.seat) ORDER BY id LIMIT 4;

-- The horn sounds now and then while your buildings are under attack, wherever you look.
SELECT DISTINCT 'horn' AS sound, 0.3 AS volume FROM time, me CROSS JOIN Building CROSS JOIN Body USING (entity_id)
WHERE tick % 200 = 0 AND Body.seat = me.seat AND hurt_at > uptime - 10;
