-- @test players are seated in turn, and can change sides
-- @run 3
-- @expect 3
SELECT group_concat(team, '' ORDER BY player_id) = '121' FROM seat WHERE player_id NOT NULL;
-- @input 3 team 0 0 2
-- @input 1 team 0 0 7
-- @run 1
-- @expect
SELECT group_concat(team, '' ORDER BY player_id) = '122' FROM seat WHERE player_id NOT NULL;
SELECT message = 'There is no such team' FROM local.rejected;

-- @test a team has three seats
-- @run 4
-- @input 2 team 0 0 1
-- @input 4 team 0 0 1
-- @run 1
-- @expect
SELECT player_id = 4, message = 'That team is full' FROM local.rejected;

-- @test the battle starts when all are ready, and the outnumbered start richer
-- @run 3
-- @input 1 ready
-- @input 2 ready
-- @run 60
-- @expect
SELECT phase = 'lobby' FROM match;
-- @input 3 ready
-- @run 42
-- @expect
SELECT phase = 'battle' FROM match;
SELECT count(*) = 3 FROM thing WHERE name = 'keep';
SELECT gold / 100 = iif(team = 1, 3, 6) FROM seat WHERE has_base;

-- @test a latecomer takes over an abandoned base, and the next gets a new one
UPDATE match SET phase = 'battle';
-- @run 2
-- @do
UPDATE player SET connected = 0 WHERE id = 2;
INSERT INTO player VALUES (3, 'cy', 1), (4, 'di', 1);
-- @run 2
-- @expect 2
SELECT player_id = 3 FROM seat WHERE id = 4;
SELECT count(*) = 3 FROM thing WHERE name = 'keep';
SELECT count(*) = 10 FROM thing WHERE name = 'mine';

-- @test a team without players loses after a minute
UPDATE match SET phase = 'battle';
-- @run 20
-- @do
UPDATE player SET connected = 0 WHERE id = 2;
UPDATE team SET manned_at = -58;
-- @run 10
-- @expect 2
SELECT phase = 'battle' FROM match;
-- @run 20
-- @expect
SELECT phase = 'over', winner = 1 FROM match;

-- @test the last keep decides, and then all can play again
UPDATE match SET phase = 'battle';
-- @run 2
-- @input 1 again
-- @run 1
-- @do
UPDATE Body SET hp = 0 WHERE entity_id IN (SELECT entity_id FROM thing WHERE name = 'keep' AND team = 1);
-- @run 10
-- @expect
SELECT phase = 'over', winner = 2 FROM match;
-- @input 2 again
-- @run 5
-- @expect
SELECT phase = 'lobby', (SELECT count(*) FROM Body) = 0, (SELECT max(level) FROM sight) = 0 FROM match;
-- @input 1 ready
-- @input 2 ready
-- @run 42
-- @expect
SELECT count(*) = 2 FROM thing WHERE name = 'keep';

-- @test chat keeps a line short, and on one line
-- @input 1 say 0 0 gg'); DROP TABLE chat; this goes on, and on, and on, and on, and on, and on, and on, and on, and on, and on
-- @input 1 say
-- @run 1
-- @expect
SELECT count(*) = 1, line LIKE 'gg'');%', length(line) = 90 FROM chat;
