// Package replication is the session protocol, as two state machines: the host's
// [Sequencer] and a client's [Follower].
//
// They take messages and the time, and answer through a [Link] and a [Sink],
// neither of which may block. They start no goroutine, read no clock and touch
// no socket or file, so a simulator can run them from a seed.
package replication

import (
	"errors"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Link is one connection.
type Link interface {
	// Send delivers a message once and in order, unless the link is lost.
	Send(proto.Message)
	// SendDatagram may lose, repeat or reorder it.
	SendDatagram(proto.Message)
	// Transfer sends a world beside the messages. Transfers keep their order.
	Transfer(*proto.Transfer)
	// Close ends the link, after delivering the goodbye if there is one.
	Close(*proto.Goodbye)
	// Admit lifts the limit on a stranger's messages.
	Admit()
	// Key is the one that the other side proved to have.
	Key() proto.Key
	Stats() LinkStats
}

// LinkStats are a link's running totals.
type LinkStats struct {
	RoundTrip                time.Duration
	PacketsSent, PacketsLost uint64
	// Loaded counts the bytes of transfers received.
	Loaded int64
}

// Sink takes what a machine has to tell its own process.
type Sink interface {
	Emit(event.Event)
	// Investigate emits the event of a desync, which takes time to work out.
	Investigate(Case)
	// Applied is called after each entry.
	Applied(proto.Entry)
	// Loaded is called when the world and state come from a snapshot, not from the entry before.
	Loaded()
}

// Case is what is known of a desync.
type Case struct {
	Tick int64
	Name string
	// Host and Peer are the two snapshots; nil where one could not be had.
	Host, Peer []byte
	// State is an encoded proto.State for the dump.
	State  []byte
	Tables []string
	Note   string
}

// Machine is what a driver needs of either side.
type Machine interface {
	Opened(link Link, now time.Time)
	Receive(link Link, m proto.Message, reliable bool, now time.Time)
	ReceiveTransfer(link Link, t *proto.Transfer, now time.Time)
	// Lost reports a link's end, with the reason if it was the other side's fault.
	Lost(link Link, err error, now time.Time)
	// Poll does what is due, running at most one tick, and says when to call it again.
	Poll(now time.Time) time.Time
	// Submit sends one of this peer's own commands.
	Submit(c proto.Command, now time.Time)
	// Quit leaves the session or, on the host, ends it.
	Quit(now time.Time)
	Status(now time.Time) event.Status
	Local() *Replica
}

// Policy says who may set the clock.
type Policy uint8

// The policies.
const (
	Anyone Policy = iota
	HostOnly
	Slowest
)

// Config is what both sides need.
type Config struct {
	Sink     Sink
	Name     string
	Spectate bool
	Bot      bool
	// Run is random for each start of a peer.
	Run    uint64
	Limits world.Limits
}

// The ways in which a session ends badly.
var (
	ErrRefused     = errors.New("refused")
	ErrUnreachable = errors.New("cannot reach the host")
	ErrHostLost    = errors.New("lost the host")
	ErrDesync      = errors.New("not deterministic")
)
