// Package check proves from a Go test that a game is deterministic, with no network.
//
// [Test] does what the command "check run" does. [Replay] holds a game to a
// recording of it, which catches changed rules and, run on another CPU, maths
// that differs between machines. [Rules] runs the game's own tests, as "check test" does.
package check
