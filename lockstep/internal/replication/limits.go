package replication

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/proto"
)

// The limits on what a player may send are in package quota, and those of each buffer in its own package.

// Sending. Datagrams are congestion controlled, so repeating all that is
// unconfirmed would choke a bad link: each thing goes in a few datagrams only,
// and a stream, flushed less often, guarantees it.
const (
	datagramRounds = 3
	// datagramRoom leaves space for a message's own header.
	datagramRoom = proto.MaxDatagramBytes - 16
	// minRound spaces datagrams, and repeatAfter is when one is repeated if nothing follows it.
	minRound    = 4 * time.Millisecond
	repeatAfter = 20 * time.Millisecond
	streamEvery = 100 * time.Millisecond
	// While a tick takes no longer than quickTick, a link that has lost nothing for cleanAfter gets neither repeats nor the stream,
	// as long as its peer confirms the log within confirmWithin of the round trip.
	quickTick     = 50 * time.Millisecond
	cleanAfter    = 10 * time.Second
	confirmWithin = 300 * time.Millisecond
	// Above crowdAbove peers, rounds are at least crowdRound apart. At 60 Hz that halves the packets, and costs a tick of delay.
	// Reports are halved too.
	crowdAbove       = 128
	crowdRound       = 28 * time.Millisecond
	crowdReportEvery = 2 * reportEvery
	// pulseRoom is the most that a pulse adds to a datagram.
	pulseRoom = proto.MaxNameBytes + 64
	// Above 1x, ticks go in batches, on the stream alone.
	batchEvery      = 16 * time.Millisecond
	fastReportEvery = 25 * time.Millisecond
	reportEvery     = 100 * time.Millisecond
	pulseEvery      = 200 * time.Millisecond
	// The roster grows with the peers, so it is sent less often the more there are.
	rosterEvery            = 500 * time.Millisecond
	rosterEveryPerPeer     = 20 * time.Millisecond
	rosterAfterJoinPerPeer = 5 * time.Millisecond
	// maxInFlightBytes bounds the log that is sent to one peer and not yet confirmed.
	maxInFlightBytes = 2 << 20
	maxMessageBytes  = 256 << 10
)

// Liveness, judged by what a peer's simulation says: QUIC alone keeps a hung peer looking alive.
const (
	watchEvery  = 50 * time.Millisecond
	silentAfter = 700 * time.Millisecond
	relinkAfter = 5 * time.Second
	dropAfter   = 10 * time.Second
	stuckAfter  = 20 * time.Second
	// seatHeld is how long a lost player still counts toward a full session.
	seatHeld = time.Minute
	// A host that ends waits for silent peers this long, and for all at most endWithin.
	endSilence = 3 * time.Second
	endWithin  = 15 * time.Second
	// ownStall is a gap between polls for which others are not blamed.
	ownStall = time.Second
)

// Succession.
const (
	// A client that has not heard its host for adriftAfter calls the successors, and from orphanAfter it may vote.
	adriftAfter = time.Second
	orphanAfter = 2 * time.Second
	// leaseFor is how long a voter's echo lets a host tick. It is below orphanAfter, by more than clocks drift.
	leaseFor         = 1800 * time.Millisecond
	tellOfLapseAfter = 500 * time.Millisecond
	// strandedAfter leaves time for an election before a takeover is offered.
	strandedAfter = 3500 * time.Millisecond
	// A stance is repeated every stanceEvery. One that is older than staleAfter does not count.
	stanceEvery = 100 * time.Millisecond
	staleAfter  = 1500 * time.Millisecond
	hangUpAfter = 3 * time.Second
	maxCalls    = proto.MaxPeers + maxHalfOpen
	lineupEvery = 250 * time.Millisecond
	// A new host is announced after announceWithin, even if its voters are still changing.
	announceWithin = 3 * time.Second
	// seekAfterFork is how long a host that goes on without a majority still looks for that.
	seekAfterFork = time.Minute
	// believeRumourFor is how long a peer calls a host that it has only heard of.
	believeRumourFor = 10 * time.Second
	// A handover waits awaitBestHeir for the first in line, and reachHeirWithin for anyone.
	awaitBestHeir   = time.Second
	reachHeirWithin = 3 * time.Second
	// handOverWithin is how long a host that has stepped down waits to hear of the next.
	handOverWithin = 8 * time.Second
)

// Joining.
const (
	maxHalfOpen     = 512
	handshakeWithin = 15 * time.Second
	maxSpectators   = proto.MaxPeers - proto.MaxPlayers
	// maxLoadingBytes bounds the snapshots on their way at once; further joiners wait.
	maxLoadingBytes = 1 << 30
	// joinHold is how long a joining player may hold a fast session at 1x.
	joinHold = time.Minute
	// maxWaitingWithJoins leaves room, among the inputs that wait for a tick, for everyone to leave.
	maxWaitingWithJoins = proto.MaxWaiting - 2*proto.MaxPeers
)

// Keeping up.
const (
	// slack is the work that a player may have queued above 1x, beyond the round trip.
	slack = 150 * time.Millisecond
	// A peer that would replay for longer than farBehind gets a snapshot, if that is quicker.
	farBehind   = 3 * time.Second
	maxCatchUps = 3
	// A client that is further than this from an upgrade goes straight to its snapshot.
	maxRunBeforeUpgrade = 500 * time.Millisecond
	// A peer that keeps up for steadyFor starts its count of catch-ups anew.
	steadyFor = 10 * time.Second
)

// Prediction and fairness.
const (
	// A client predicts at most maxPredictedTrip of its round trip, and for predictThroughSilence after a tick was due to arrive.
	maxPredictedTrip      = time.Second
	predictThroughSilence = 200 * time.Millisecond
	// maxFairDelay bounds what other players' links can cost a host's own. Beyond maxDelayed commands of one peer, the oldest go early.
	maxFairDelay = time.Second
	maxDelayed   = quota.CommandBurst
)

// Failing inputs.
const (
	// A search for failing inputs stops at its first decision after searchTicks times the limit on a tick's time.
	searchTicks = 4
	// A tick that takes one part in quickTickShare of that limit has room for twice the inputs.
	quickTickShare = 2
	// maxSearches bounds the searches for one tick. More than one is needed only if postponing an input makes another fail.
	maxSearches = 4
)

// Desyncs.
const (
	maxDesyncs   = 3
	desyncWindow = time.Minute
	// verdictWithin is how long the host waits to hear whether others differ on the same tick.
	verdictWithin = 300 * time.Millisecond
	// repairGrace keeps a desynced player from slowing a fast session.
	repairGrace = 2 * time.Second
)
