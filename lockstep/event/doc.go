// Package event is what a session tells its user.
//
// Pass a function as lockstep.Options.OnEvent and switch on the type of what it
// gets. With --json the commands print these same values, one to a line.
// Names and messages come from other peers: show them as text only.
package event
