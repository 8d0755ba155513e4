package world

// Sound is something to play.
type Sound struct {
	// Name is that of one of the game's sounds.
	Name string
	// Volume is from 0 to 1. The zero Volume stands for 1.
	Volume float64
	// Placed makes it come from X, Y in the world, and so fade as the camera moves away.
	Placed bool
	X, Y   float64
	// Loop plays it round and round, for as long as each tick gives one with that Name and ID.
	Loop bool
	ID   int64
}

// Audio is one part of what a game sounds like. Make one with [AudioSQL] or [AudioGo].
type Audio struct {
	sql string
	run func(*View) ([]Sound, error)
}

// AudioSQL plays a sound for each row of read-only queries, which have the parameters of [DrawSQL].
// Columns are sound and, optionally, volume, x, y, loop and id.
func AudioSQL(sql string) Audio { return Audio{sql: sql} }

// AudioGo plays what a function returns. It is called after each tick, on a peer that listens.
func AudioGo(play func(*View) ([]Sound, error)) Audio { return Audio{run: play} }
