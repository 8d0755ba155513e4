// Package clock turns real time into fixed-length ticks.
//
// A [Clock] says when a tick is owed, under pause, step and speed. A [Schedule]
// says which ticks a system runs on, and a [Turn] which entities it handles then.
//
// The package reads no time and does no I/O: the caller passes in elapsed time.
// A lockstep session drives its own clock, so a game needs this package only to
// run a world in a loop of its own.
package clock
