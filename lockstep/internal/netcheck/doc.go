// Package netcheck does the checks that take real sessions, in real time: [Net] plays a game over a simulated
// bad link, and [Load] joins a host many times over. Those that need only a world are in package checker.
package netcheck
