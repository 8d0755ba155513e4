-- Trees, buildings and units, in one query, so that what is nearer covers what is behind.

-- @draw
WITH figure AS (
  SELECT entity_id AS id, name AS image, x, y, size, iif(cos(heading) < -0.1, -1, 1) AS facing, hurt_at > uptime - 0.1 AS hurt,
    (SELECT color FROM seat WHERE id = seen.seat) AS tint,
    8 * ifnull(load >= full_load, 0) + CASE
      WHEN name = 'mine' THEN 0
      WHEN made_by IS NULL THEN (SELECT iif(built < 1, 0, 1 + (tick / 4 + entity_id) % 3) FROM Building WHERE entity_id = seen.entity_id)
      WHEN moving THEN 1 + (tick / 2 + entity_id) % 4
      ELSE (SELECT CASE -- it draws back before a blow, and follows through after it
        WHEN NOT engaged THEN 0
        WHEN ready_at - uptime < 0.3 THEN 5
        WHEN ready_at - uptime > 0.65 THEN 6
        WHEN ready_at - uptime > 0.5 THEN 7
        ELSE 0 END FROM Fighter WHERE entity_id = seen.entity_id)
    END AS pose
  FROM time, rule CROSS JOIN seen LEFT JOIN Walker USING (entity_id) LEFT JOIN Worker USING (entity_id)
  WHERE x BETWEEN :view_x - 90 AND :view_x + :view_w + 90 AND y BETWEEN :view_y - 50 AND :view_y + :view_h + 140
  ORDER BY entity_id LIMIT 2500)
SELECT 'sprite' AS shape, image, frame, id, x, y - size / 4 AS y, facing * size AS w, size AS h, color FROM (
  -- Each is two sprites: the plain parts, and those in its seat's colour.
  SELECT 2 * id + value AS id, image, 2 * pose + value AS frame, x, y, size, facing,
    CASE WHEN hurt AND size < 100 THEN iif(value, '#ffffff', '#ffb0a0') WHEN value THEN tint END AS color
  FROM figure CROSS JOIN generate_series(0, 1)
  UNION ALL
  SELECT NULL, 'scenery', frame, x, y, 112, 1, NULL FROM scenery
  WHERE stands = 1 AND x BETWEEN :view_x - 50 AND :view_x + :view_w + 50 AND y BETWEEN :view_y - 20 AND :view_y + :view_h + 90) AS sprite
ORDER BY sprite.y, id;

-- Health bars, for the selected and the hurt: a dark back, and then the fill. A building site shows its progress.
SELECT 'rect' AS shape, 2 * entity_id + value AS id, x - radius - 2 + value AS x, y - 0.61 * size + value AS y,
  iif(value, share * (2 * radius + 2), 2 * radius + 4) AS w, 5 - 2 * value AS h,
  CASE WHEN NOT value THEN '#2b2438d0' WHEN team = 0 OR site THEN '#ffcf45' WHEN share > 0.55 THEN '#8fe36b'
    WHEN share > 0.25 THEN '#ffcf45' ELSE '#ff6a55' END AS color
FROM (
  SELECT entity_id, team, x, y, radius, iif(built < 1, 90, size) AS size, built < 1 AS site, min(1.0 * hp / max_hp, ifnull(built, 1)) AS share
  FROM seen LEFT JOIN Building USING (entity_id)
  WHERE x BETWEEN :view_x - 60 AND :view_x + :view_w + 60 AND y BETWEEN :view_y AND :view_y + :view_h + 140
    AND (hp < max_hp AND team > 0 OR built < 1 OR entity_id IN selection)
  ORDER BY entity_id LIMIT 600) CROSS JOIN generate_series(0, 1);
