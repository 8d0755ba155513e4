-- Spending gold: training units, and raising buildings.

-- @setup
-- A building works on the first of its rows, and takes the others with it when it falls.
CREATE TABLE training(id INTEGER PRIMARY KEY, building INTEGER REFERENCES entity(id) ON DELETE CASCADE,
  seat INTEGER, name TEXT, progress REAL DEFAULT 0);
CREATE INDEX training_by_building ON training(building);

-- The finished buildings.
CREATE VIEW workshop AS
SELECT thing.*, rally_x, rally_y, (SELECT count(*) FROM training WHERE building = thing.entity_id) AS queue
FROM Building CROSS JOIN thing USING (entity_id) WHERE built = 1;

-- What each seat can buy, or else the `problem`. The handlers, the buttons and the bot all ask here, so they agree.
CREATE VIEW offer AS
SELECT commander.id AS seat, player_id, kind.id AS kind, name, made_by, cost, radius, size, CASE
  WHEN made_by NOT NULL AND made_by NOT IN (SELECT name FROM workshop WHERE seat = commander.id) THEN 'You need a ' || made_by
  WHEN gold < cost THEN 'Not enough gold'
  WHEN made_by IS NULL THEN NULL
  WHEN (SELECT min(queue) FROM workshop WHERE seat = commander.id AND name = kind.made_by) >= max_queue THEN 'The queue is full'
  WHEN (SELECT count(*) FROM Body WHERE seat = commander.id AND Body.kind IN (SELECT id FROM kind WHERE speed > 0))
    + (SELECT count(*) FROM training WHERE seat = commander.id) >= max_units THEN 'Your army is at its limit'
END AS problem
FROM commander, kind, rule WHERE cost NOT NULL;

-- The same for each building on each corner of the map. A gap on all sides keeps buildings from forming a wall.
CREATE VIEW plot AS
SELECT player_id, name, cost, size, radius, row, col, corner.x, corner.y, CASE
  WHEN problem NOT NULL THEN problem
  WHEN row NOT BETWEEN 2 AND 28 OR col NOT BETWEEN 2 AND 40 THEN 'Too near the edge'
  WHEN water > 0 THEN 'The ground is too wet'
  WHEN NOT EXISTS (SELECT 1 FROM Body AS b WHERE b.seat = offer.seat AND hypot(b.x - corner.x, b.y - corner.y) < build_range)
    THEN 'Too far from your units and buildings'
  WHEN EXISTS (SELECT 1 FROM Obstacle AS o WHERE hypot(o.x - corner.x, o.y - corner.y) < r + radius + 36) THEN 'Something is in the way'
  WHEN EXISTS (SELECT 1 FROM seat WHERE NOT has_base AND hypot(home_x - corner.x, home_y - corner.y) < radius + 94)
    THEN 'That is kept for a player who joins'
END AS problem
FROM offer CROSS JOIN corner, rule WHERE made_by IS NULL;

-- @on train
SELECT reject(iif(count(*) = 0, 'You cannot train that now', max(problem)))
FROM offer WHERE player_id = :player AND name = :data AND made_by NOT NULL;
INSERT INTO training(building, seat, name)
SELECT entity_id, seat.id, kind.name FROM seat, kind, workshop
WHERE player_id = :player AND kind.name = :data AND workshop.seat = seat.id AND workshop.name = kind.made_by
ORDER BY queue, entity_id LIMIT 1;
UPDATE seat SET gold = gold - cost FROM kind WHERE player_id = :player AND name = :data;

-- @on build
SELECT reject(iif(count(*) = 0, 'You cannot build that there', max(problem)))
FROM plot WHERE player_id = :player AND name = :data AND row = round(:y / 64) AND col = round(:x / 64);
INSERT INTO spawn(name, seat, x, y, built)
SELECT :data, id, 64 * round(:x / 64), 64 * round(:y / 64), 0 FROM seat WHERE player_id = :player;
UPDATE seat SET gold = gold - cost FROM kind WHERE player_id = :player AND name = :data;

-- @system construct every 5
-- For a moment `built` is 2, which marks those just finished. A tower then takes up its bow.
UPDATE Building SET built = iif(built + delta / seconds < 1, built + delta / seconds, 2)
FROM Body, kind, time WHERE built < 1 AND Body.entity_id = Building.entity_id AND kind.id = Body.kind;
INSERT INTO Fighter(entity_id, reach, reload)
SELECT entity_id, reach, reload FROM Building CROSS JOIN Body USING (entity_id) JOIN kind ON id = kind WHERE built > 1 AND damage > 0;
INSERT INTO event(at, what, seat, x, y)
SELECT uptime, 'made', seat, x, y FROM Building CROSS JOIN Body USING (entity_id), time WHERE built > 1 ORDER BY entity_id;
UPDATE Building SET built = 1 WHERE built > 1;

-- @system train every 5
UPDATE training SET progress = progress + delta / seconds
FROM kind, time WHERE kind.name = training.name AND training.id IN (SELECT min(id) FROM training GROUP BY building);
-- A fighter goes to the rally point, or else a little way towards the enemy. A worker finds its own work.
INSERT INTO spawn(name, seat, x, y, goal_x, goal_y)
SELECT t.name, t.seat, x + 10 * rand(t.id) - 5, y + radius,
  iif(t.name <> 'worker', ifnull(rally_x, x + iif(team = 1, 130, -130)) + 40 * rand(t.id, 1) - 20, rally_x),
  iif(t.name <> 'worker', ifnull(rally_y, y + 50) + 40 * rand(t.id, 2) - 20, rally_y)
FROM training AS t CROSS JOIN workshop ON entity_id = building WHERE progress >= 1 ORDER BY t.id;
INSERT INTO event(at, what, seat, x, y)
SELECT uptime, 'made', Body.seat, x, y + 50 FROM training CROSS JOIN Body ON entity_id = building, time WHERE progress >= 1 ORDER BY id;
DELETE FROM training WHERE progress >= 1;
