// Package cli is the host, client and check commands, for any game.
//
// [App.Main] makes one program of all three; [App.Host], [App.Client] and
// [App.Check] make one each. They have the flags, console, events and exit
// statuses of the stock commands, and run .sql games too.
package cli
