// Package checker does the work of the check command: it proves a game
// deterministic, measures it, and verifies recordings.
//
// [Run] plays a game once and notes the hash after every system: that is the
// reference. It does so in stretches, each short enough for the world's history
// to hold. Each stretch is then run again by variants, which take the same inputs
// in another way, and by fresh processes. The first difference is a finding.
package checker
