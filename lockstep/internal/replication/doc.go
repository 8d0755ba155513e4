// Package replication is the session protocol. A [Node] owns a replica and holds
// one role at a time: the host's sequencer, which writes the log, or a client's
// follower, which applies it.
//
// A node takes messages and the time. It sends through each [Link], and leaves all
// else as [Output] for its driver to collect, so nothing calls back into it. It
// starts no goroutine, reads no clock but the one it is given, and touches no socket or file, so a
// simulator can run it from a seed.
//
// The files, by owner:
//
//   - The node: node*.go and output.go, with local, announce, journal, outbox and settle for what both roles share.
//   - The sequencer: sequencer*.go, with admission, seats, moderation and peer for who is in; commands, backlog,
//     controls and wishes for what they ask; lobby, pace and ticking for the tick; verdict and conduct for
//     inputs that fail it; broadcast and watch for keeping them up.
//   - The follower: follower*.go, with sender for its commands, and inbox and playout for the log.
//   - A change of host: allegiance for what a peer has promised; canvass* and election* for choosing a host; handover
//     for a planned change; and roles for the change itself. The host's part is sequencer_term, _voters, _majority and _lineup.
//
// The glossary in docs/architecture.md defines run, mark, epoch, term, call, lease, round and wish.
package replication
