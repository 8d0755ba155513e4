-- A game that costs next to nothing, so that what is measured is the session. The last release must be able to run it.
-- @game plaza
-- @bind MouseLeft wave

-- @setup
CREATE TABLE waves(player INTEGER PRIMARY KEY, count INTEGER);

-- @on wave
INSERT INTO waves VALUES (:player, 1) ON CONFLICT DO UPDATE SET count = count + 1;
