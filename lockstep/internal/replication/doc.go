// Package replication is the session protocol. A [Node] owns a replica and holds
// one role at a time: the host's sequencer, which writes the log, or a client's
// follower, which applies it.
//
// A node takes messages and the time. It sends through each [Link], and leaves all
// else as [Output] for its driver to collect, so nothing calls back into it. It
// starts no goroutine, reads no clock but the one it is given, and touches no socket or file, so a
// simulator can run it from a seed.
//
// A file's name says whose it is: node, local (what both roles share), host, client, or succession (a change of host).
//
// The glossary in docs/architecture.md defines run, mark, epoch, term, call, lease, round and wish.
package replication
