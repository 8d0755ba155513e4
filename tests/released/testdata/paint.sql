-- @bind MouseLeft paint

-- @setup
CREATE TABLE tile(x INTEGER, y INTEGER, owner INTEGER, painted REAL, PRIMARY KEY (x, y));

-- @on paint
REPLACE INTO tile SELECT floor(:x / 80), floor(:y / 80), :player, uptime FROM time;

-- @system fade every 10
DELETE FROM tile WHERE painted < (SELECT uptime - 20 FROM time);

-- @draw
SELECT 'rect' AS shape, x * 80 AS x, y * 80 AS y, 78 AS w, 78 AS h, iif(owner = :player, '#ffb000', '#3ec1ff') AS color FROM tile;
SELECT 'text' AS shape, 20 AS x, 20 AS y, 32 AS h, count(*) || ' tiles are yours' AS text FROM tile WHERE owner = :player;

-- @bot every 30
SELECT 'paint' AS action, rand(:player, 'x') * 1280 AS x, rand(:player, 'y') * 720 AS y;
