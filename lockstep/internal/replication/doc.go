// Package replication is the session protocol. A [Node] owns a replica and holds
// one role at a time: the host's sequencer, which writes the log, or a client's
// follower, which applies it.
//
// A node takes messages and the time. It sends through each [Link], and leaves all
// else as [Output] for its driver to collect, so nothing calls back into it. It
// starts no goroutine, reads no clock but the one it is given, and touches no socket or file, so a
// simulator can run it from a seed.
//
// A file's name says whose it is. Start with node.go, then host.go and client.go, whose poll methods drive all else.
// The succession files matter only where a session outlives its host, so they can be read last.
//
//	node          what the driver calls: _links for what arrives, _output for what it collects, _status, _outlook
//	local         what both roles borrow, and apply; _settle and _reason for the fate of own commands, _announce for events
//	host          the sequencer: _start, and _messages for what arrives
//	  who is in     _admission, _peer, _seats, _moderation, _lobby
//	  what they ask _commands, _fairness, _controls, _wishes
//	  the tick      _pace says when, _tick runs it, _verdict deals with inputs that fail it
//	  keeping up    _broadcast, _loading, _watch, _dispute, _reload
//	client        the follower: _linking, _loading, _assets, _commands, _dispute, _status
//	succession    a change of host
//	  all peers     _allegiance for promises, _canvass and _catchup for calls, _election, _outcome
//	  the change    _roles, _handover
//	  each role     _client; _host_term, _host_majority, _host_voters, _host_lineup
//
// The other files, such as limits.go and keys.go, belong to no one role. What needs no node is in a package beneath this one:
//
//	journal       the recent log, encoded, from which a host sends
//	inbox         the log that a client has not yet applied
//	playout       when a client runs each tick
//	outbox        a peer's own commands, until the log settles them
//	quota         what a player may cost the host
//
// The glossary in docs/architecture.md defines run, mark, epoch, term, call, lease, round and wish.
package replication
