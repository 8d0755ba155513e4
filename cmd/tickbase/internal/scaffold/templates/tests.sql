-- @assert runners stay in the field
SELECT * FROM Runner WHERE NOT (x BETWEEN 0 AND 1280 AND y BETWEEN 0 AND 720);

-- @test running to the coin collects it
UPDATE coin SET x = 800, y = 360;
-- @input 1 go 800 360
-- @run 10
-- @expect
SELECT x > 640, coins = 0 FROM Runner;
-- @run 40
-- @expect
SELECT coins = 1 FROM Runner;

-- @test a click outside the field leads to its edge
-- @input 2 go -500 360
-- @run 1
-- @expect
SELECT goal_x = 0 FROM Runner WHERE player_id = 2;
SELECT goal_x = 640 FROM Runner WHERE player_id = 1;
