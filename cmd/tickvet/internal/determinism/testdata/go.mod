module example.com/games

go 1.26

require github.com/tickbase/tickbase v0.0.0

replace github.com/tickbase/tickbase => ./tickbase
