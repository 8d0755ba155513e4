package event

import "time"

// Phase is what a peer is doing.
type Phase string

// The phases.
const (
	Connecting   Phase = "connecting"
	Playing      Phase = "playing"
	Reconnecting Phase = "reconnecting"
	// Syncing is the wait for a snapshot.
	Syncing Phase = "syncing"
	// Repairing is the time from a desync until the peer is back in step.
	Repairing Phase = "repairing"
	Over      Phase = "over"
)

// Route is the way that a client's packets take to its host.
type Route string

// The routes.
const (
	Direct  Route = "direct"
	Relayed Route = "relayed"
)

// Status is a session as one peer sees it.
type Status struct {
	Tick int64 `json:"tick"`
	// Hash is the world's; a client has verified it against the host's.
	Hash Hash `json:"hash"`
	// Time is the simulated time in seconds.
	Time     float64 `json:"time"`
	Paused   bool    `json:"paused"`
	PausedBy string  `json:"paused_by"`
	// Speed is what was asked for. LimitedBy names the peer that keeps ActualSpeed below it.
	Speed       float64 `json:"speed"`
	ActualSpeed float64 `json:"actual_speed"`
	LimitedBy   string  `json:"limited_by"`
	// Peers are the players and spectators. A host without a seat is not listed.
	Peers []Peer `json:"peers"`

	Phase Phase `json:"phase"`
	// Player is this peer's, or 0 without a seat.
	Player int `json:"player"`
	// Awaited is the number of players needed for the first tick, until they are there.
	Awaited int `json:"awaited"`
	// HeldSeats counts, on a host, the lost players whose places still count toward a full session.
	HeldSeats int `json:"held_seats"`
	// Failure is why the next tick cannot run, or the assertion on which a host that debugs has paused.
	Failure string `json:"failure"`

	// Host is the host's name, and Hosting means that it is this peer.
	Host    string `json:"host"`
	Hosting bool   `json:"hosting"`
	// Succession means that a player takes over from a host that quits or is lost. Successors are the first in line, in order.
	Succession bool     `json:"succession"`
	Successors []string `json:"successors,omitempty"`
	// NoMajority means that the host has paused, since it hears too few of its voters. A resume overrides that.
	NoMajority bool `json:"no_majority"`
	// CanTakeOver means that this player has lost its host, and that no majority has chosen another.
	CanTakeOver bool `json:"can_take_over"`

	// HostBusy means that the host is in the middle of a long tick, or of other long work.
	HostBusy bool `json:"host_busy"`
	// Hung means that this peer hosts, and has been busy for so long that its clients count it as lost. A pause is never that.
	Hung bool `json:"hung"`
	// Route is empty on a host, and while a client has no link.
	Route Route `json:"route,omitempty"`
	// HostSilent, RoundTrip, Buffered and LateTicks describe a client's link.
	HostSilent bool          `json:"host_silent"`
	RoundTrip  time.Duration `json:"rtt_ns"`
	// Buffered counts the ticks that have arrived and not yet run.
	Buffered int64 `json:"buffered"`
	// LateTicks counts the ticks that arrived more than a tick after they were due.
	LateTicks int64 `json:"late_ticks"`

	// FairDelay is how long a fair host makes the inputs of its own player and bots wait.
	FairDelay time.Duration `json:"fair_delay_ns,omitzero"`
	// Prediction is zero on a peer that draws only ticks that have really run, or draws nothing.
	Prediction Prediction `json:"prediction,omitzero"`

	// Ways has a host's relay and its mapped port, if it asked for them, once each has had its first try.
	Ways []Way `json:"ways,omitempty"`

	// Systems holds each system's recent mean cost for a tick.
	Systems []Cost `json:"systems"`
}

// Kind is "status".
func (Status) Kind() string { return "status" }

// Prediction tells of a peer's latest pictures.
type Prediction struct {
	// Reach is how many ticks ahead of the world the picture is. Shortened means that ticks are too dear for more, or one has failed.
	Reach     int64 `json:"reach"`
	Shortened bool  `json:"shortened"`
	// Error is the furthest that a shape was corrected in about the last quarter of a second, in the game's units.
	Error float64 `json:"error"`
}

// Peer is a player or a spectator, as the host sees it.
type Peer struct {
	Name string `json:"name"`
	// Player is 0 for a spectator.
	Player    int           `json:"player"`
	RoundTrip time.Duration `json:"rtt_ns"`
	// Loss is the share of recent packets to the peer that were lost, from 0 to 1.
	Loss float64 `json:"loss"`
	// Verified is the last tick whose hash the peer confirmed, and Behind how far the host was past it.
	Verified int64 `json:"verified"`
	Behind   int64 `json:"behind"`
	Silent   bool  `json:"silent"`
	Loading  bool  `json:"loading"`
	// Relayed means that the host reaches it through a relay.
	Relayed bool `json:"relayed"`
}

// Way is how it stands with one way to a host from other networks.
type Way struct {
	// Through is "relay" or "router".
	Through string `json:"through"`
	Works   bool   `json:"works"`
	// Message is that of the latest notice or error about it.
	Message string `json:"message"`
}

// Cost is the mean time that a system takes in a tick.
type Cost struct {
	Name string        `json:"name"`
	Time time.Duration `json:"ns"`
}
