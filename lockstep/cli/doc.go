// Package cli is the host, client and check commands, for any game.
//
// [App.Main] makes one program of these and relay; [App.Host], [App.Client] and
// [App.Check] make one each. They have the flags, console, events and exit
// statuses of bin/host, bin/client and bin/check, and run .sql games too.
// The client has a menu, which [App].Menu opens when there is no argument.
//
// A program that needs no window can use package server instead, and link no Ebitengine.
package cli
