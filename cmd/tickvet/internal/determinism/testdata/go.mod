module example.com/games

go 1.26

require (
	example.com/library v0.0.0
	github.com/tickbase/tickbase v0.0.0
)

replace (
	example.com/library => ./library
	github.com/tickbase/tickbase => ./tickbase
)
