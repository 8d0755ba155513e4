-- Giving 0 fails its tick. No key sends "give" and nothing reads "charge", so the checker warns.
-- @bind Space charge

-- @setup
CREATE TABLE gift(player, amount CHECK (amount > 0));
CREATE TABLE tally(ticks, mark);
CREATE TABLE setting(name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO tally VALUES (0, 0);
INSERT INTO setting VALUES ('motto', 'give');

-- @on give
INSERT INTO gift VALUES (:player, :x);

-- @system count
UPDATE tally SET ticks = ticks + 1;
