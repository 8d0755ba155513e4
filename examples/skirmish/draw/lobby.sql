-- The screens before and after a battle.

-- @local
CREATE TEMP VIEW button(x, y, label, color, action, data) AS
SELECT 130 + 340 * roster.id, 446, iif(me.team = id, 'Your team', 'Join ' || name), iif(me.team = id, '#8b86a0', roster.color),
  iif(me.team = id, 'nothing', 'team'), id
FROM me, roster WHERE phase = 'lobby' AND seat NOT NULL
UNION ALL
SELECT 640, 526, iif(ready, 'Wait', 'Ready!'), iif(ready, '#c9c4d8', '#ffcf45'), 'ready', iif(ready, 'no', 'yes')
FROM me WHERE phase = 'lobby' AND seat NOT NULL
UNION ALL
SELECT 640, 400, 'Play again', '#ffcf45', 'again', NULL FROM me WHERE phase = 'over' AND seat NOT NULL;

-- Each seat's place on the lobby's board.
CREATE TEMP VIEW slot AS
SELECT seat.*, substr(name, 1, 16) AS name, 340 * team - 10 AS x, 286 + 42 * ((seat.id - 1) % 3) AS y
FROM match, seat LEFT JOIN player ON player.id = player_id WHERE phase = 'lobby';

-- @draw
SELECT 'rect' AS shape, 1 AS screen, 0 AS x, 0 AS y, 1280 AS w, 720 AS h, '#171a2b50' AS color FROM match WHERE phase <> 'battle';
SELECT 'sprite' AS shape, 1 AS screen, column2 AS image, 640 AS x, column3 AS y, column4 AS w, column5 AS h, 'nothing' AS action
FROM match JOIN (VALUES ('lobby', 'board', 410, 720, 400), ('lobby', 'title', 130, 572, 117), ('over', 'board', 330, 432, 240))
  ON column1 = phase;

-- The lobby: two teams of three seats.
SELECT 'rect' AS shape, 1 AS screen, x, y, 280 AS w, 36 AS h, iif(player_id IS NULL, '#ffffff0c', color || '38') AS color FROM slot;
SELECT 'sprite' AS shape, 1 AS screen, 'soldier' AS image, value AS frame, x + 22 AS x, y + 17 AS y, 60 AS w, 60 AS h,
  iif(value, color, NULL) AS color FROM slot, generate_series(0, 1) WHERE player_id NOT NULL;
SELECT 'text' AS shape, 1 AS screen, x + 48 AS x, y + 8 AS y, 20 AS h, iif(player_id IS NULL, '#6d6982', '#fff6dc') AS color,
  ifnull(name || iif(player_id = :player, ' (you)', ''), 'open') AS text FROM slot;
SELECT 'text' AS shape, 1 AS screen, 'right' AS align, x + 270 AS x, y + 10 AS y, 16 AS h, '#8fe36b' AS color, 'ready' AS text
FROM slot WHERE ready;
SELECT 'text' AS shape, 1 AS screen, 'center' AS align, 130 + 340 * id AS x, 238 AS y, 32 AS h, color, name AS text
FROM match, team WHERE phase = 'lobby';
SELECT 'text' AS shape, 1 AS screen, 'center' AS align, 640 AS x, 568 AS y, 17 AS h, '#c9c4d8' AS color, CASE
  WHEN uptime > since THEN 'To arms!'
  WHEN (SELECT min(players) FROM roster) = 0 THEN 'You have no opponent yet. Invite a friend (F1), or start with --bots 2'
  ELSE 'Raze every keep of the other team.  Enter chats, and F1 lists the keys'
END AS text FROM match, time WHERE phase = 'lobby';

-- The winner.
SELECT 'text' AS shape, 1 AS screen, 'center' AS align, 640 AS x, 244 AS y, 60 AS h, ifnull(team.color, '#fff6dc') AS color,
  CASE WHEN winner IS NULL THEN 'A draw' WHEN me.team IS NULL THEN 'It is over'
    WHEN me.team = winner THEN 'Victory!' ELSE 'Defeat' END AS text
FROM me, match LEFT JOIN team ON id = winner WHERE match.phase = 'over';
SELECT 'text' AS shape, 1 AS screen, 'center' AS align, 640 AS x, 322 AS y, 22 AS h, '#c9c4d8' AS color,
  name || ' has won the field' AS text FROM match JOIN team ON id = winner;

-- A button rises under the pointer.
SELECT 'sprite' AS shape, 1 AS screen, 'button' AS image, x, y - 2 * (abs(:screen_x - x) < 120 AND abs(:screen_y - y) < 26) AS y,
  240 AS w, 52 AS h, color, action, data FROM button;
SELECT 'text' AS shape, 1 AS screen, 'center' AS align, x, y - 12 - 2 * (abs(:screen_x - x) < 120 AND abs(:screen_y - y) < 26) AS y,
  24 AS h, '#2b2438' AS color, label AS text FROM button;
