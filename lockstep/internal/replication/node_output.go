package replication

import (
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
)

// Output is something that a node has for its own process: one of the types of this file.
// Each holds all that it needs, since the node has moved on by the time it is read.
type Output interface{ isOutput() }

// Told is an event for the user.
type Told struct{ Event event.Event }

// Applied is an entry that the replica has followed.
type Applied struct {
	Entry proto.Entry
	// Index is the entry's own, and Tick the last that has run after it.
	Index, Tick int64
}

// ReplicaChanged says that the replica is a new one: the entries before do not lead to it.
type ReplicaChanged struct {
	// Checkpoint is set with Config.Checkpoints.
	Checkpoint *replica.Checkpoint
	// Undone is the first tick that this peer has run and a change of host has taken back; 0 if there is none.
	Undone int64
}

// RoleChanged says that a client has become the host, or the host a client.
type RoleChanged struct{ Hosting bool }

// Inaugurated says that this host has its majority, and may invite others. Listed is as in the charter.
type Inaugurated struct{ Listed bool }

// HandedOver ends what [Node.HandOver] began.
type HandedOver struct{ Err error }

// Desync is what is known of one. Comparing its worlds takes time, which is left to the driver.
type Desync struct {
	Tick int64
	// Name is the client's.
	Name string
	// Host is the host's world, and Peer the client's snapshot. A snapshot that could not be had is nil.
	Host replica.Checkpoint
	Peer *snapshot.Snapshot
	// PeerIsRemote means that Peer came over the network, so its SQL is not to be trusted.
	PeerIsRemote bool
	Tables       []string
	Note         string
}

func (Told) isOutput()           {}
func (Applied) isOutput()        {}
func (ReplicaChanged) isOutput() {}
func (RoleChanged) isOutput()    {}
func (Inaugurated) isOutput()    {}
func (HandedOver) isOutput()     {}
func (Desync) isOutput()         {}
