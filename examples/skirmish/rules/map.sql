-- The land: 42 by 30 tiles of 64. Only its western half is written down. The other is the same, turned about the middle.

-- @setup
-- Roads and waters are thick lines.
CREATE TABLE course(what TEXT, x1 REAL, y1 REAL, x2 REAL, y2 REAL, r REAL);
INSERT INTO course VALUES
  ('road', 448, 960, 490, 960, 110), ('road', 490, 960, 800, 1024, 36), ('road', 800, 1024, 1120, 960, 36),
  ('road', 1120, 960, 1344, 960, 40), ('road', 512, 320, 560, 320, 110), ('road', 560, 320, 960, 384, 36),
  ('road', 960, 384, 1216, 384, 40), ('road', 512, 1600, 560, 1600, 110), ('road', 560, 1600, 1000, 1500, 36),
  ('road', 1000, 1500, 1260, 1536, 36), ('road', 1260, 1536, 1472, 1536, 40),
  ('road', 512, 320, 576, 620, 26), ('road', 576, 620, 512, 960, 26), ('road', 512, 960, 448, 1280, 26), ('road', 448, 1280, 512, 1600, 26),
  ('water', 1344, 960, 1344, 820, 62), ('water', 1344, 820, 1250, 650, 72), ('water', 1250, 650, 1216, 480, 64),
  ('water', 1216, 480, 1216, 290, 62), ('water', 1216, 290, 1330, 110, 76), ('water', 1330, 110, 1340, -40, 90),
  ('water', 1010, 1790, 1110, 1770, 74), ('water', 130, 1290, 190, 1310, 70);
INSERT INTO course SELECT what, 2688 - x1, 1920 - y1, 2688 - x2, 1920 - y2, r FROM course ORDER BY rowid;

-- A wood is round, and has room on all sides. That is why a unit needs no route: it only has to go round.
CREATE TABLE landmark(what TEXT, x REAL, y REAL, r REAL);
INSERT INTO landmark VALUES
  ('wood', 850, 680, 115), ('wood', 880, 1270, 100), ('wood', 200, 620, 105), ('wood', 1130, 770, 48), ('wood', 1180, 1190, 58),
  ('wood', 930, -20, 170), ('wood', -20, -20, 270), ('wood', -30, 1900, 290), ('wood', -70, 960, 150), ('wood', 700, 1990, 160),
  ('mine', 250, 880, 0), ('mine', 316, 250, 0), ('mine', 316, 1540, 0), ('mine', 1060, 560, 0), ('mine', 1230, 1390, 0),
  ('bridge', 1216, 384, 0);
INSERT INTO landmark SELECT what, 2688 - x, 1920 - y, r FROM landmark ORDER BY rowid;
INSERT INTO landmark VALUES ('bridge', 1344, 960, 0);

INSERT INTO entity(id, name) SELECT rowid, what FROM landmark WHERE what = 'wood';
INSERT INTO Obstacle SELECT rowid, x, y, r FROM landmark WHERE what = 'wood';

-- Each corner of the tiles has a level of road and of water: 0 outside, 1 at the edge, 2 within.
CREATE TABLE corner(row INTEGER, col INTEGER, x REAL, y REAL, road INTEGER, water INTEGER, PRIMARY KEY (row, col)) WITHOUT ROWID;
INSERT INTO corner SELECT r.value, c.value, 64 * c.value, 64 * r.value, 0, 0 FROM generate_series(0, 30) AS r, generate_series(0, 42) AS c;
WITH
  nearest AS (
    SELECT *, min(max(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / pow(hypot(x2 - x1, y2 - y1), 2), 0), 1) AS along
    FROM course CROSS JOIN corner ON row BETWEEN min(y1, y2) / 64 - 3 AND max(y1, y2) / 64 + 3
    WHERE col BETWEEN min(x1, x2) / 64 - 3 AND max(x1, x2) / 64 + 3),
  depth AS (
    SELECT *, min(max(round(1 + (r - hypot(x1 + along * (x2 - x1) - x, y1 + along * (y2 - y1) - y)) / 42), 0), 2) AS level FROM nearest)
REPLACE INTO corner SELECT row, col, x, y, max(level * (what = 'road')), max(level * (what = 'water')) FROM depth GROUP BY row, col;

-- The frames to draw, for the tiles that are more than grass.
CREATE TABLE tile(row INTEGER, col INTEGER, road INTEGER, water INTEGER, PRIMARY KEY (row, col)) WITHOUT ROWID;
INSERT INTO tile
SELECT nw.row, nw.col, nw.road + 3 * ne.road + 9 * sw.road + 27 * se.road AS road_frame,
  nw.water + 3 * ne.water + 9 * sw.water + 27 * se.water AS water_frame
FROM corner AS nw
  JOIN corner AS ne ON (ne.row, ne.col) = (nw.row, nw.col + 1)
  JOIN corner AS sw ON (sw.row, sw.col) = (nw.row + 1, nw.col)
  JOIN corner AS se ON (se.row, se.col) = (nw.row + 1, nw.col + 1)
WHERE road_frame + water_frame > 0;

-- What is only there to be seen. Trees fill a wood as seeds do a sunflower; the rest goes by the ground.
CREATE TABLE scenery(x REAL, y REAL, stands INTEGER, frame INTEGER);
CREATE INDEX scenery_by_place ON scenery(stands, y, x);
INSERT INTO scenery
SELECT x + 25 * sqrt(value + 0.3) * cos(2.4 * value), y + 25 * sqrt(value + 0.3) * sin(2.4 * value), 1,
  floor(iif(rand(x, y) < 0.45, 2.6 + 2.4 * rand(x, value), 2.4 * rand(x, value)))
FROM landmark, generate_series(0, r * r / 700) WHERE what = 'wood';
DELETE FROM scenery WHERE x NOT BETWEEN -30 AND 2718 OR y NOT BETWEEN 0 AND 1990;
INSERT INTO scenery
SELECT x + 30 * rand(x, y, 1) - 15, y + 30 * rand(x, y, 2) - 15, frame >= 8, iif(frame >= 8, frame - 3, frame)
FROM (SELECT x, y, CASE water WHEN 2 THEN 7 WHEN 1 THEN 6 ELSE floor(iif(rand(x, y, 3) < 0.87, 6 * rand(x, y), 8 + 3 * rand(x, y))) END
  AS frame FROM corner WHERE road = 0 AND rand(x, y, 4) < 0.55);
