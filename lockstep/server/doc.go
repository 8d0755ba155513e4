// Package server is the host and check commands, for any game. It links no
// Ebitengine, so it suits a dedicated server. Package cli adds the client.
//
// [App.Main] makes one program of both; [App.Host] and [App.Check] make one each.
// They have the flags, console, events and exit statuses of bin/host and
// bin/check, and run .sql games too.
package server
