package replication

import (
	"net/netip"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world/asset"
)

// Link is one connection. No method of it may block, or call the node.
type Link interface {
	// Send delivers a message once and in order, unless the link is lost.
	Send(proto.Message)
	// SendEncoded is Send for a message that many links share.
	SendEncoded(message []byte)
	// SendDatagram takes one that is encoded too. It may lose, repeat or reorder it.
	SendDatagram(message []byte)
	// Transfer sends a world beside the messages. Transfers keep their order, but a snapshot may take the place of one that still waits.
	Transfer(*Transfer)
	// Fetch gets the assets that a client lacks for the snapshot at an index: from a cache, or else with a [proto.Want].
	// They arrive as transfers, checked.
	Fetch(index int64, items []manifest.Item)
	// Expect says what the next world to arrive is likely to be like, so that the two can share memory.
	Expect(like *snapshot.Snapshot)
	// Restoring repeats a report, each time with more Loaded, until done is called.
	// Checking a big world keeps a client from all else for longer than its host would wait.
	Restoring(proto.Report) (done func())
	// Close ends the link, after delivering the goodbye if there is one.
	Close(*proto.Goodbye)
	// Admit lifts the limit on a stranger's messages.
	Admit()
	// Key is the one that the other side proved to have.
	Key() proto.Key
	// Dialled reports whether this side made the connection.
	Dialled() bool
	// Nearby reports whether the other side is on a network that this machine is on itself.
	Nearby() bool
	Stats() LinkStats
}

// Transfer is a world on its way between peers.
type Transfer struct {
	// Head has all but the world.
	Head proto.Transfer
	// World is nil if there is none to send.
	World *snapshot.Snapshot
	// Against is set by whoever sends a testimony, to the evidence that it answers.
	Against *snapshot.Snapshot
	// Assets go in place of a world, if that is the purpose.
	Assets []asset.Asset
}

// MaxAnswerBytes bounds the world in the testimony that answers this evidence.
func (t *Transfer) MaxAnswerBytes() int { return proto.MaxTestimonyBytes(t.World.Size()) }

// LinkStats are a link's running totals.
type LinkStats struct {
	RoundTrip                time.Duration
	PacketsSent, PacketsLost uint64
	// Loaded counts the bytes of transfers received, and the reports sent while restoring.
	Loaded int64
	// Relayed means that it now goes through a relay. If not, Addr is where the other side's packets come from.
	Relayed bool
	Addr    netip.AddrPort
}
