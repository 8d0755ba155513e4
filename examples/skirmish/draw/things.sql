-- Trees, buildings and units, and their health bars.

-- @local
-- Poses of a unit: 0 stands, 1 to 4 walk, 5 to 7 strike; add 8 for a full sack. Of a building: 0 is its site, and 1 to 3 wave its flag.
CREATE TEMP VIEW figure AS
SELECT entity_id AS id, name, x, y, size, iif(cos(heading) < -0.1, -1, 1) AS facing,
  made_by NOT NULL AND hurt_at > uptime - 0.08 AS flinching, (SELECT color FROM seat WHERE id = in_view.seat) AS tint,
  8 * ifnull(load >= full_load, 0) + CASE
    WHEN name = 'mine' THEN 0
    WHEN made_by IS NULL THEN iif(built < 1, 0, 1 + (tick / 4 + entity_id) % 3)
    WHEN moving THEN 1 + (tick / 2 + entity_id) % 4
    WHEN NOT engaged THEN 0
    WHEN ready_at < uptime + 0.3 THEN 5
    WHEN ready_at > uptime + 0.65 THEN 6
    WHEN ready_at > uptime + 0.5 THEN 7
    ELSE 0
  END AS pose
FROM time, rule CROSS JOIN in_view LEFT JOIN Walker USING (entity_id) LEFT JOIN Fighter USING (entity_id)
  LEFT JOIN Worker USING (entity_id) LEFT JOIN Building USING (entity_id);

-- @draw
-- All in one query, sorted by their feet, so that what is nearer covers what is behind.
-- A figure is two sprites: its plain parts, and those in its seat's colour.
WITH
  posed AS MATERIALIZED (SELECT * FROM figure),
  sprite AS (
    SELECT 2 * id + value AS id, name AS image, 2 * pose + value AS frame, x, y AS feet, size, facing,
      CASE WHEN value THEN tint WHEN flinching THEN '#ffb0a0' END AS color
    FROM posed CROSS JOIN generate_series(0, 1)
    UNION ALL
    SELECT NULL, 'scenery', frame, x, y, 112, 1, NULL FROM nearby CROSS JOIN scenery
    WHERE stands = 1 AND x BETWEEN west AND east AND y BETWEEN north AND south)
SELECT 'sprite' AS shape, id, image, frame, x, feet - size / 4 AS y, facing * size AS w, size AS h, color FROM sprite ORDER BY feet, id;

-- The selected and the hurt have a bar: a dark back, and then its fill. That of a building site shows its progress.
WITH bar AS MATERIALIZED (
  SELECT entity_id, x, y - iif(built < 1 OR team = 0, 66, 0.62 * size) AS y, radius + 2 AS half,
    min(1.0 * hp / max_hp, ifnull(built, 1)) AS share, built < 1 OR team = 0 AS golden
  FROM in_view LEFT JOIN Building USING (entity_id) WHERE hp < max_hp AND team > 0 OR built < 1 OR entity_id IN selection)
SELECT 'rect' AS shape, 2 * entity_id + value AS id, x - half + value AS x, y + value AS y,
  iif(value, share * (2 * half - 2), 2 * half) AS w, 5 - 2 * value AS h,
  CASE WHEN NOT value THEN '#2b2438d0' WHEN golden OR share BETWEEN 0.25 AND 0.55 THEN '#ffcf45'
    WHEN share < 0.25 THEN '#ff6a55' ELSE '#8fe36b' END AS color
FROM bar CROSS JOIN generate_series(0, 1);
