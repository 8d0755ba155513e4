package relay

import (
	"time"

	"github.com/tickbase/tickbase/proto"
)

// Limits bound what a relay gives.
type Limits struct {
	// Hosts bounds those that are there. Guests who wait for a host take nobody's place.
	Hosts int
	// Clients bounds the guests of one host. Those who have gone direct keep their place, to fall back on.
	Clients int
	// BytesPerSecond bounds what one host and its guests send, together. The excess is dropped.
	BytesPerSecond int
}

// DefaultLimits hold a full session for each host.
var DefaultLimits = Limits{Hosts: 1000, Clients: proto.MaxPeers, BytesPerSecond: 8 << 20}

// MaxClients is the highest limit on a host's guests, whose ports follow the host's.
const MaxClients = 1<<16 - 1 - HostPort

const (
	// maxGuests bounds those of all rooms together.
	maxGuests = 1 << 16
	// One guest gets one part in guestShare of its room's bytes, so that it cannot crowd out the rest.
	guestShare = 4
	// A guest needs a channel to its host, to itself, and to each successor. The host needs one for each guest.
	maxGuestChannels = 16
	// So does each guest that may succeed it. For those, a room has that many times its limit on guests to spare.
	spareChannelsPerGuest = proto.MaxSuccessors
	// An allocation that sends nothing for silentAfter is freed, since peers send each second.
	silentAfter = 5 * time.Second
	sweepEvery  = time.Second
	// A packet to its own sender is a peer's test of its allocation. Up to maxEchoBytes it is not counted, so a full room keeps its peers.
	maxEchoBytes = 16
	// The packets that may wait to be sent on.
	maxQueuedForHost  = 4096
	maxQueuedForGuest = 256
	socketBufferBytes = 4 << 20
)
