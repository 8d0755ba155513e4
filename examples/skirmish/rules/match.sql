-- Seats and teams, and the round from the lobby to the battle to its winner.

-- @setup
CREATE TABLE team(id INTEGER PRIMARY KEY, name TEXT, color TEXT, manned_at REAL);
INSERT INTO team VALUES (1, 'Blue', '#4f9dff', 0), (2, 'Red', '#ff5c54', 0);

-- Things belong to a seat, and not to its player. So an army outlasts a player who leaves, and the next to join takes it over.
CREATE TABLE seat(id INTEGER PRIMARY KEY, team INTEGER, color TEXT, home_x REAL, home_y REAL,
  player_id INTEGER UNIQUE, ready INTEGER DEFAULT 0, has_base INTEGER DEFAULT 0, gold INTEGER DEFAULT 0);
INSERT INTO seat(team, color, home_x, home_y) VALUES
  (1, '#4f9dff', 448, 960), (1, '#3fdbd0', 512, 320), (1, '#a58bff', 512, 1600),
  (2, '#ff5c54', 2240, 960), (2, '#ffa03c', 2176, 1600), (2, '#ff7fc0', 2176, 320);
CREATE VIEW roster AS SELECT team.*, (SELECT count(player_id) FROM seat WHERE seat.team = team.id) AS players FROM team;

-- One row. The phases are 'lobby', 'battle' and 'over'. In the lobby, `since` is when someone was last not ready.
CREATE TABLE match(round INTEGER, phase TEXT, since REAL, winner INTEGER);
INSERT INTO match VALUES (0, 'lobby', 0, NULL);

-- The seats that may give orders now.
CREATE VIEW commander AS SELECT seat.* FROM seat, match WHERE phase = 'battle';

-- What a seat starts with. `ahead` is towards the enemy.
CREATE TABLE outfit(id INTEGER PRIMARY KEY, name TEXT, ahead REAL, down REAL);

-- @data
REPLACE INTO outfit VALUES
  (1, 'keep', 0, 0), (2, 'worker', -90, -30), (3, 'worker', -100, 10), (4, 'worker', -80, 50), (5, 'worker', -40, 85),
  (6, 'soldier', 200, -36), (7, 'soldier', 208, 0), (8, 'soldier', 208, 36), (9, 'soldier', 200, 72),
  (10, 'archer', 156, -16), (11, 'archer', 160, 20), (12, 'archer', 156, 56);

-- @on team
SELECT reject(CASE
  WHEN phase <> 'lobby' THEN 'Teams are chosen in the lobby'
  WHEN NOT EXISTS (SELECT 1 FROM team WHERE id = :data) THEN 'There is no such team'
  WHEN NOT EXISTS (SELECT 1 FROM seat WHERE team = :data AND ifnull(player_id, :player) = :player) THEN 'That team is full'
END) FROM match;
UPDATE seat SET player_id = NULL, ready = 0 WHERE player_id = :player;
UPDATE seat SET player_id = :player WHERE id = (SELECT min(id) FROM seat WHERE team = :data AND player_id IS NULL);

-- @on ready
UPDATE seat SET ready = :data IS NOT 'no' FROM match WHERE player_id = :player AND phase = 'lobby';

-- @on again
UPDATE match SET phase = 'lobby', since = uptime, winner = NULL FROM time WHERE phase = 'over';

-- @system seat_players
-- One a tick, in an abandoned base if there is one, or else in the smaller team. A razed base comes last.
UPDATE seat SET player_id = NULL, ready = 0 WHERE player_id IN (SELECT id FROM player WHERE NOT connected);
UPDATE seat SET player_id = waiting
FROM (SELECT min(id) AS waiting FROM player WHERE connected AND id NOT IN (SELECT player_id FROM seat WHERE player_id NOT NULL))
WHERE waiting NOT NULL AND id = (
  SELECT free.id FROM seat AS free JOIN roster ON roster.id = team WHERE player_id IS NULL
  ORDER BY free.id IN (SELECT seat FROM workshop) DESC, has_base, players, free.id LIMIT 1);

-- @system lobby
DELETE FROM entity WHERE id IN (SELECT entity_id FROM match CROSS JOIN Body WHERE phase = 'lobby');
UPDATE seat SET has_base = 0 FROM match WHERE phase = 'lobby' AND has_base;
UPDATE match SET since = uptime FROM time
WHERE phase = 'lobby' AND (SELECT min(ready) FROM seat WHERE player_id NOT NULL) IS NOT 1;
UPDATE match SET phase = 'battle', round = round + 1, since = uptime FROM time WHERE phase = 'lobby' AND uptime >= since + 2;

-- @system settle
-- Mines appear as the battle begins. A base does so too, or when a latecomer takes the seat.
INSERT INTO spawn(name, seat, x, y)
SELECT what, 0, x, y FROM match CROSS JOIN landmark
WHERE phase = 'battle' AND what = 'mine' AND NOT EXISTS (SELECT 1 FROM seat WHERE has_base) ORDER BY x, y;
INSERT INTO spawn(name, seat, x, y, built)
SELECT name, commander.id, home_x + iif(team = 1, ahead, -ahead), home_y + down, iif(name = 'keep', 1, NULL)
FROM commander CROSS JOIN outfit WHERE player_id NOT NULL AND NOT has_base ORDER BY commander.id, outfit.id;
-- Those who are outnumbered start richer.
UPDATE seat SET has_base = 1, ready = 0, gold = first_gold * (1 + (SELECT max(players) FROM roster) - players)
FROM rule, match, roster WHERE phase = 'battle' AND player_id NOT NULL AND NOT has_base AND roster.id = team;

-- @system referee every 10
-- A team has lost once it has no keep, or has had no player for a minute. One that never had a base leaves the other to practise.
UPDATE team SET manned_at = uptime FROM time WHERE id IN (SELECT team FROM seat WHERE player_id NOT NULL);
WITH loser AS (
  SELECT id FROM team, time WHERE id IN (SELECT team FROM seat WHERE has_base) AND (uptime > manned_at + 60
    OR id NOT IN (SELECT team FROM Building CROSS JOIN thing USING (entity_id) WHERE name = 'keep')))
UPDATE match SET phase = 'over', since = uptime, winner = (SELECT id FROM team WHERE id NOT IN loser)
FROM time WHERE phase = 'battle' AND EXISTS (SELECT 1 FROM loser);
UPDATE match SET phase = 'lobby', since = uptime, winner = NULL FROM time WHERE phase = 'over' AND uptime > since + 30;
