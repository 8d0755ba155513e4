package proto

import (
	"math"

	"github.com/tickbase/tickbase/proto/internal/wire"
)

// Version is the version of the messages. Peers of different versions refuse each other.
// A later release may raise it, which is no break of the API.
const Version = 2

// The limits of what can be encoded. A later release may raise any of them, which is no break of the API.
const (
	MaxNameBytes   = 128
	MaxActionBytes = 128
	MaxDataBytes   = 64 << 10
	MaxTextBytes   = 2048
	// MaxSeats bounds the players that a session has ever had, and MaxPeers those connected at once.
	MaxSeats = 1 << 20
	MaxPeers = 1280
	// MaxPlayers bounds the peers that have a seat. The rest of MaxPeers is for spectators.
	MaxPlayers = 1024
	// MaxBans bounds the keys that are kept out at once.
	MaxBans = 1 << 16
	// MaxWaiting bounds the inputs of one tick.
	MaxWaiting = 1 << 18
	// MaxCommands bounds the commands of one message.
	MaxCommands = 4096
	// MaxTables bounds the hashes that name the tables of a desync.
	MaxTables = 4096
	// MaxHelloBytes bounds a message from a stranger, MaxClientBytes one from
	// an admitted client, and MaxHostBytes one from the host, which may hold a game.
	MaxHelloBytes  = 1 << 10
	MaxClientBytes = 1 << 20
	MaxHostBytes   = 8 << 20
	// MaxDatagramBytes fits in QUIC's smallest packet.
	MaxDatagramBytes = 1100
	// MaxStateBytes bounds an encoded [State].
	MaxStateBytes = 512 << 20

	// MaxSuccessors bounds the voters that the log lines up to follow the host. Each peer calls them all if it loses that.
	MaxSuccessors = 8
	// MaxPasses bounds the hosts of one session whose invites' secrets still let a peer in.
	MaxPasses = 64
	// MaxAddresses bounds those that one peer asks another to try.
	MaxAddresses = 8

	// maxPastTerms bounds the terms that a state remembers. A peer that returns from an earlier one gets a snapshot.
	maxPastTerms = 64
	// maxRefusals bounds the stretches of rejected commands that a seat remembers, for a peer that skips part of the log.
	maxRefusals = 1024
	// maxWanted bounds the assets of one request. It is above what a game may have.
	maxWanted = 1 << 14
	// maxCount bounds ticks, indexes and sequence numbers, far below where sums overflow.
	maxCount = math.MaxInt64 >> 2
)

// ErrMalformed is wrapped by every error about bytes or entries that make no sense.
var ErrMalformed = wire.ErrMalformed
