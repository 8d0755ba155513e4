// Package proto is what peers say to each other: log entries, the state that
// they build, messages, and their encoding on the wire. It does no I/O.
// Package stored encodes entries and state for recordings.
//
// A game has no need of it; it is for tools that read recordings or speak to a host.
//
//   - An [Entry] is one item of a session's log. [State.Apply] follows the log.
//   - A [Message] travels on a connection's stream or in a datagram.
//   - A [Transfer] carries a world on a stream of its own.
//
// Decoding never panics, and bounds every length before it allocates.
package proto
