package replication

import (
	"time"

	"github.com/tickbase/tickbase/proto"
)

// Link is one connection. No method of it may block, or call the node.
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
