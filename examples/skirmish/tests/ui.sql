-- Player 1 starts with the camera at 640, 960, a keep at 448, 960, and seven fighters between 600, 920 and 660, 1035.

-- @test a box selects your units, a click one thing, and shift adds
UPDATE match SET phase = 'battle';
-- @run 2
-- @input 1 press 560 880
-- @input 1 let_go 720 1080
-- @expect 1
SELECT count(*) = 7 FROM selected;
-- @input 1 press 448 940
-- @input 1 let_go 449 940
-- @expect 1
SELECT group_concat(name) = 'keep' FROM selected;
-- @hold 1 add
-- @input 1 press 648 910
-- @input 1 let_go 648 910
-- @run 1
-- @expect 1
SELECT group_concat(name ORDER BY name) = 'keep,soldier' FROM selected;
-- @expect 2
SELECT count(*) = 0 FROM selection;

-- @test the fog hides an enemy from a click
UPDATE match SET phase = 'battle';
INSERT INTO spawn(name, seat, x, y) VALUES ('worker', 4, 1250, 1000), ('worker', 4, 900, 1000);
-- @run 10
-- @input 1 press 1250 985
-- @input 1 let_go 1250 985
-- @expect 1
SELECT count(*) = 0 FROM selection;
-- @input 1 press 900 985
-- @input 1 let_go 900 985
-- @run 1
-- @expect 1
SELECT team = 2 FROM selected;

-- @test a group comes back by its digit
UPDATE match SET phase = 'battle';
-- @run 1
-- @input 1 army
-- @input 1 store2
-- @input 1 recall1
-- @expect 1
SELECT count(*) = 0 FROM selection;
-- @input 1 recall2
-- @run 1
-- @expect 1
SELECT count(*) = 7 FROM selection;

-- @test a right click is pending at once, and moves the selection after the next tick
UPDATE match SET phase = 'battle';
-- @run 1
-- @input 1 army
-- @input 1 command 1000 900
-- @expect 1
SELECT action = 'order', json_array_length(data, '$.units') = 7 FROM local.pending;
SELECT count(goal_x) = 0 FROM Walker;
-- @run 1
-- @expect 1
SELECT count(*) = 7 FROM Walker WHERE hypot(goal_x - 1000, goal_y - 900) < 60;

-- @test a right click on a mine sets workers to it
UPDATE match SET phase = 'battle';
-- @run 10
-- @do
UPDATE sight SET level = 1 WHERE level = 0;
-- @input 1 press 300 880
-- @input 1 let_go 440 1080
-- @input 1 command 1060 550
-- @run 30
-- @expect 1
SELECT count(*) = 4 FROM Worker JOIN Body ON Body.entity_id = mine WHERE x = 1060;

-- @test the camera starts at home, scrolls, and follows the minimap
UPDATE match SET phase = 'battle';
-- @run 2
-- @expect 2
SELECT x = 2048, y = 960 FROM camera;
-- @hold 1 right
-- @run 2
-- @release 1 right
-- @expect 1
SELECT x > 700, y = 960 FROM camera;
-- @input 1 home
-- @input 1 press 140 1180
-- @input 1 let_go 940 700
-- @run 1
-- @expect 1
SELECT abs(x - 1440) < 1, abs(y - 480) < 1 FROM camera;

-- @test a preview stays until it is put where it may stand
UPDATE match SET phase = 'battle';
-- @run 1
-- @input 1 tower
-- @input 1 press 448 960
-- @expect 1
SELECT placing = 'tower', NOT EXISTS (SELECT 1 FROM local.pending) FROM hand;
-- @input 1 press 700 830
-- @run 1
-- @expect 1
SELECT placing IS NULL FROM hand;
SELECT x = 704, y = 832 FROM thing WHERE name = 'tower';

-- @test a key trains a unit, or says why not
UPDATE match SET phase = 'battle';
-- @run 1
-- @input 1 worker
-- @input 1 soldier
-- @run 1
-- @expect 1
SELECT group_concat(name) = 'worker' FROM training;
SELECT text = 'You need a barracks' FROM notice;
