-- The bot. It sends the same inputs as a player, and nothing while earlier ones are on their way.

-- @setup
-- It buys the first thing on this list that it has too few of.
CREATE TABLE plan(step INTEGER PRIMARY KEY, name TEXT, wanted INTEGER);

-- Soldiers and archers with nothing to do.
CREATE VIEW idle AS
SELECT thing.*, player_id, hypot(x - home_x, y - home_y) < 520 AS at_home
FROM commander CROSS JOIN thing ON seat = commander.id CROSS JOIN Walker USING (entity_id) CROSS JOIN Fighter USING (entity_id)
WHERE name <> 'worker' AND goal_x IS NULL AND target IS NULL;

-- @data
REPLACE INTO plan VALUES
  (1, 'worker', 3), (2, 'barracks', 1), (3, 'worker', 6), (4, 'soldier', 3), (5, 'archer', 2), (6, 'worker', 9), (7, 'tower', 1),
  (8, 'soldier', 6), (9, 'archer', 4), (10, 'barracks', 2), (11, 'worker', 12), (12, 'soldier', 10), (13, 'archer', 8),
  (14, 'barracks', 3), (15, 'tower', 2), (16, 'soldier', 20), (17, 'archer', 16), (18, 'soldier', 60), (19, 'archer', 60);

-- @bot every 10
-- In the lobby it evens the teams, and is ready once it has an opponent. Chance keeps bots from all changing sides at once.
SELECT iif(mine.players > other.players + 1, 'team', 'ready') AS action, other.id AS data
FROM match, seat JOIN roster AS mine ON mine.id = team JOIN roster AS other ON other.id <> team
WHERE phase = 'lobby' AND player_id = :player AND :pending = 0
  AND iif(mine.players > other.players + 1, rand(:player) < 0.4, other.players > 0 AND NOT ready);

-- @bot every 20
-- It saves for what it wants, but passes over what has to wait for a building.
WITH wish AS MATERIALIZED (
  SELECT offer.* FROM plan CROSS JOIN offer USING (name)
  WHERE player_id = :player AND :pending = 0 AND ifnull(problem, 'Not enough gold') = 'Not enough gold'
    AND wanted > (SELECT count(*) FROM Body WHERE seat = offer.seat AND kind = offer.kind)
      + (SELECT count(*) FROM training WHERE seat = offer.seat AND name = plan.name)
    AND (made_by IS NULL OR (SELECT min(queue) FROM workshop WHERE seat = offer.seat AND name = offer.made_by) < 2)
  ORDER BY step LIMIT 1)
SELECT 'train' AS action, name AS data, NULL AS x, NULL AS y FROM wish WHERE made_by NOT NULL AND problem IS NULL
UNION ALL
-- A tower goes in front of the keep, and a barracks beside it.
SELECT * FROM (
  SELECT 'build', wish.name, x, y FROM wish CROSS JOIN seat ON seat.id = wish.seat CROSS JOIN plot USING (name)
  WHERE wish.made_by IS NULL AND wish.problem IS NULL AND plot.player_id = :player AND plot.problem IS NULL
    AND row BETWEEN home_y / 64 - 4 AND home_y / 64 + 4 AND col BETWEEN home_x / 64 - 5 AND home_x / 64 + 5
  ORDER BY hypot(x - home_x - iif(team = 1, 1, -1) * iif(wish.name = 'tower', 280, 70), y - home_y), row, col LIMIT 1);

-- @bot every 20
-- Idle fighters answer a threat to the team's buildings. Without one they attack: at once in the field,
-- and from home when they make a wave. Some bots are more patient than others, and those of a larger team give the other a start.
WITH
  me AS (
    SELECT seat.*, min(7 + (uptime - since) / iif(player_id % 2, 9, 25), 28) AS wave,
      uptime - since > iif(players > (SELECT min(players) FROM roster), 50, 14) AS bold
    FROM seat JOIN roster ON roster.id = team, match, time WHERE player_id = :player),
  threat AS (
    SELECT enemy.x, enemy.y FROM me, Building CROSS JOIN Body AS ours USING (entity_id) CROSS JOIN Body AS enemy
    WHERE ours.team = me.team AND enemy.team = 3 - me.team
      AND enemy.x BETWEEN ours.x - 320 AND ours.x + 320 AND enemy.y BETWEEN ours.y - 320 AND ours.y + 320
    ORDER BY hypot(enemy.x - home_x, enemy.y - home_y), enemy.entity_id LIMIT 1),
  prize AS (
    SELECT x, y FROM me, Building CROSS JOIN thing USING (entity_id) WHERE thing.team <> me.team AND name = 'keep'
    ORDER BY hypot(x - home_x, y - home_y), entity_id LIMIT 1),
  troop AS (SELECT *, sum(at_home) OVER () AS gathered FROM idle WHERE player_id = :player AND :pending = 0)
SELECT 'order' AS action, ifnull(threat.x, prize.x) AS x, ifnull(threat.y, prize.y) AS y,
  json_object('units', json_group_array(entity_id ORDER BY entity_id)) AS data
FROM me, prize LEFT JOIN threat CROSS JOIN troop
WHERE iif(at_home, threat.x NOT NULL OR bold AND gathered >= floor(wave), TRUE) HAVING count(*) > 0;
