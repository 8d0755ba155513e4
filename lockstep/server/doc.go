// Package server is the host, check and relay commands, for any game. It links no
// Ebitengine, so it suits a dedicated server. Package cli adds the client.
//
// [App.Main] makes one program of all three; [App.Host], [App.Check] and [App.Relay] make one each.
// They have the flags, console, events and exit statuses of bin/host, bin/check and
// bin/relay, and run .sql games too.
package server
