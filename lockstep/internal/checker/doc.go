// Package checker does the checks that need no session: [Run] proves a game deterministic, [Bench] measures it,
// [Test] runs its own tests, and [Replay] and [Diff] verify and compare recordings. It links no network code.
//
// [Run] plays a game once and notes the hash after every system: that is the
// reference. It does so in stretches, each short enough for the world's history
// to hold. Each stretch is then run again by variants, which take the same inputs
// in another way, and by fresh processes. The first difference is a finding.
package checker
