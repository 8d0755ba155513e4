-- Chat. The line is typed in the window's own field, and arrives as one input.
-- @text Enter say "Chat"

-- @setup
CREATE TABLE chat(id INTEGER PRIMARY KEY, at REAL, player_id INTEGER, line TEXT);

-- @on say
INSERT INTO chat(at, player_id, line)
SELECT uptime, :player, substr(replace(:data, char(10), ' '), 1, 90) FROM time WHERE typeof(:data) = 'text' AND trim(:data) <> '';
DELETE FROM chat WHERE id <= (SELECT max(id) - 6 FROM chat);
