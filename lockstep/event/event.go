package event

import (
	"fmt"
	"time"
)

// Event is one of this package's types. Later releases may add more.
type Event interface {
	// Kind is the event's name in JSON.
	Kind() string
}

// Hash is the hash of a whole world. It prints as 16 hex digits.
type Hash uint64

func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// MarshalText is [Hash.String].
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// Listening says that a host takes joins. It comes again whenever the invite changes.
type Listening struct {
	Addr   string `json:"addr"`
	Invite string `json:"invite"`
}

// Loading is the progress of a snapshot, or of a game's assets, on the way to this peer.
type Loading struct {
	Bytes  int64 `json:"bytes"`
	Total  int64 `json:"total"`
	Assets bool  `json:"assets,omitempty"`
}

// Ready says that this peer has the world. Player is 0 without a seat.
type Ready struct {
	Tick   int64 `json:"tick"`
	Hash   Hash  `json:"hash"`
	Player int   `json:"player"`
}

// Joined says that a player came or came back. The world sees it on the tick after Tick.
type Joined struct {
	Tick   int64  `json:"tick"`
	Player int    `json:"player"`
	Name   string `json:"name"`
}

// Left says that a player went. The world sees it on the tick after Tick.
type Left struct {
	Tick   int64  `json:"tick"`
	Player int    `json:"player"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Paused says that this peer has run up to a pause, or to the end of a step.
type Paused struct {
	Tick int64  `json:"tick"`
	Hash Hash   `json:"hash"`
	By   string `json:"by"`
}

// Resumed says that a pause was lifted.
type Resumed struct {
	Tick int64  `json:"tick"`
	By   string `json:"by"`
}

// Speed says that the asked speed was set.
type Speed struct {
	Tick  int64   `json:"tick"`
	By    string  `json:"by"`
	Speed float64 `json:"speed"`
}

// Applied says that this peer has run one of its own inputs, Delay after it was sent.
type Applied struct {
	Tick   int64         `json:"tick"`
	Action string        `json:"action"`
	Delay  time.Duration `json:"delay_ns"`
	// Release marks the end of a hold.
	Release bool `json:"release,omitempty"`
}

// Rejected says that one of this peer's inputs broke a limit or failed its tick.
type Rejected struct {
	Action  string `json:"action"`
	Message string `json:"message"`
	// Reason is Message as a player needs it: without the file, system and tick of a fault.
	Reason string `json:"-"`
}

// Resynced says that this peer has loaded the host's world anew: after a desync,
// after falling far behind, or on returning to a resumed session.
type Resynced struct {
	Tick int64 `json:"tick"`
	Hash Hash  `json:"hash"`
}

// Reloaded says that the host has changed the game after Tick, and that this peer has followed.
type Reloaded struct {
	Tick    int64 `json:"tick"`
	Hash    Hash  `json:"hash"`
	Version int   `json:"version"`
}

// Print is a line from the game's print, on a peer that debugs.
type Print struct {
	Tick   int64  `json:"tick"`
	System string `json:"system"`
	Text   string `json:"text"`
}

// Reconnected says that this client has a connection again after losing one.
type Reconnected struct {
	Tick int64 `json:"tick"`
}

// HostChanged says that the player of that name hosts the session after Tick. The new host also gets a [Listening].
type HostChanged struct {
	Tick int64  `json:"tick"`
	Name string `json:"name"`
}

// Notice is other news that needs no action.
type Notice struct {
	Message string `json:"message"`
}

// Error is something that went wrong without ending the session.
type Error struct {
	Message string `json:"message"`
}

// Ended is a session's last event, however it ended.
type Ended struct {
	Tick int64 `json:"tick"`
	Hash Hash  `json:"hash"`
}

// Kind is "listening".
func (Listening) Kind() string { return "listening" }

// Kind is "loading".
func (Loading) Kind() string { return "loading" }

// Kind is "ready".
func (Ready) Kind() string { return "ready" }

// Kind is "joined".
func (Joined) Kind() string { return "joined" }

// Kind is "left".
func (Left) Kind() string { return "left" }

// Kind is "paused".
func (Paused) Kind() string { return "paused" }

// Kind is "resumed".
func (Resumed) Kind() string { return "resumed" }

// Kind is "speed".
func (Speed) Kind() string { return "speed" }

// Kind is "applied".
func (Applied) Kind() string { return "applied" }

// Kind is "rejected".
func (Rejected) Kind() string { return "rejected" }

// Kind is "resynced".
func (Resynced) Kind() string { return "resynced" }

// Kind is "reloaded".
func (Reloaded) Kind() string { return "reloaded" }

// Kind is "print".
func (Print) Kind() string { return "print" }

// Kind is "host_changed".
func (HostChanged) Kind() string { return "host_changed" }

// Kind is "notice".
func (Notice) Kind() string { return "notice" }

// Kind is "error".
func (Error) Kind() string { return "error" }

// Kind is "ended".
func (Ended) Kind() string { return "ended" }

// Kind is "reconnected".
func (Reconnected) Kind() string { return "reconnected" }
