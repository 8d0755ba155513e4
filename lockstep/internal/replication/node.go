package replication

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Config is what a node keeps through every change of role.
type Config struct {
	Name     string
	Spectate bool
	// Run is random for each start of a peer.
	Run uint64
	// Key is the one that it proves on its links, and Secret that of its invite, should it host.
	Key    proto.Key
	Secret proto.Secret
	Limits world.Limits
	// HistoryBytes is 0 for a session that nobody can join, and that is not debugged.
	HistoryBytes int64
	// GiveUpAfter is how long a client goes on without a host that it once had. With AwaitTakeover, it waits on while it could take over.
	GiveUpAfter   time.Duration
	AwaitTakeover bool
	// Start is any time before the first that the node is given.
	Start time.Time
	// Clock tells the time, for the one case that a caller cannot: when a tick has failed, and more of them are tried.
	Clock func() time.Time
	// Checkpoints makes each [ReplicaChanged] carry a copy of the replica, as a recording needs.
	Checkpoints bool
	// Debug tells of what the game prints, and has a host try its assertions.
	Debug bool
	// CrowdAbove, if set, lets a test have a crowd of a few peers.
	CrowdAbove int
}

// role is what a sequencer and a follower each do in their own way. [Node] documents the methods.
type role interface {
	opened(link Link, now time.Time)
	receive(link Link, m proto.Message, reliable bool, now time.Time)
	receiveTransfer(link Link, t *Transfer, now time.Time)
	lost(link Link, err error, now time.Time)
	poll(ctx context.Context, now time.Time) time.Time
	submit(c proto.Command, now time.Time)
	quit(now time.Time)
	status(now time.Time) event.Status
	// outlook adds the timing, if that is known, to one that has its tick and its period.
	outlook(o predict.Outlook, now time.Time) predict.Outlook
	// footing and sought are for the canvass: how the role stands to the host, and whom it wants a call to.
	footing(now time.Time) proto.Footing
	sought(now time.Time) []proto.Contact
	// resign closes the role's links without a goodbye, so that the other sides keep trying.
	resign(now time.Time)
}

// Node is one peer. Give it a role, once, with Host or Follow, before anything else.
// One goroutine at a time may use it, and should call Drain after every other call.
type Node struct {
	local   local
	role    role
	canvass canvass
	// handover is nil unless one is under way.
	handover *handover
}

// NewNode returns a node with no role and no replica.
func NewNode(cfg Config) *Node {
	n := &Node{local: local{cfg: cfg}}
	n.canvass = canvass{local: &n.local, node: n}
	return n
}

// Host makes the node the host of a replica, which it then owns, unless that fails.
func (n *Node) Host(cfg HostConfig, r *replica.Replica, now time.Time) error {
	l := &n.local
	// The voters know a restarted host as the run that it was. One that had become a client may have said goodbye as that.
	if before := r.State.Succession.Host; cfg.goesOnAsBefore(&r.State) && before.Key == l.cfg.Key {
		l.cfg.Run = before.Run
	}
	self, err := ownPeer(l.cfg, cfg, r, now)
	if err != nil {
		return err
	}
	s, err := newSequencer(l, cfg, r.World.Game(), self, now)
	if err != nil {
		return err
	}
	n.change(s, now)
	s.start(r, now)
	return nil
}

// Follow makes the node a client that wants a link.
func (n *Node) Follow(cfg ClientConfig, now time.Time) {
	n.change(newFollower(&n.local, cfg, now), now)
}

func (n *Node) change(to role, now time.Time) {
	if n.role != nil {
		n.role.resign(now)
	}
	n.role = to
}

// Close frees the replica.
func (n *Node) Close() {
	if n.local.Replica != nil {
		n.local.Close()
	}
}

// Poll does what is due, running at most one tick, and says when to call it again.
// If the context ends, a host takes back the tick that it is running, and runs it on the next call.
func (n *Node) Poll(ctx context.Context, now time.Time) time.Time {
	wake := n.role.poll(ctx, now)
	if !n.local.sworn.outlivesHost() {
		return wake
	}
	if !n.local.done {
		wake = earliest(wake, n.canvass.poll(now))
	}
	if n.handover != nil && n.pollHandover(now) {
		wake = now
	}
	if f, following := n.role.(*follower); following {
		n.offerTakeover(f, now)
	}
	return wake
}

// Submit sends one of this peer's own commands.
func (n *Node) Submit(c proto.Command, now time.Time) {
	c.Overrides = c.Overrides && n.local.Replica != nil && n.local.State.Clock.NoMajority // only one who knows of it can mean to
	n.role.submit(c, now)
}

// Quit leaves the session. A host hands over first if the session outlives it, and else ends that once the clients have heard.
func (n *Node) Quit(now time.Time) {
	if s, hosting := n.role.(*sequencer); hosting && n.local.sworn.outlivesHost() {
		n.leave(s, now)
	} else if n.handover != nil {
		n.canvass.leaving = true // its vote and its log are still needed
	} else {
		n.role.quit(now)
	}
}

// End has a host end the session for everyone.
func (n *Node) End(now time.Time) error {
	s, hosting := n.role.(*sequencer)
	if !hosting {
		return ErrNotHost
	}
	s.quit(now)
	return nil
}

// Drain returns the output since it was last called, in order. The list is valid until the next Drain.
func (n *Node) Drain() []Output {
	l := &n.local
	clear(l.drained)
	l.drained, l.output = l.output, l.drained[:0]
	return l.drained
}

// Status is the session as this peer sees it.
func (n *Node) Status(now time.Time) event.Status { return n.role.status(now) }

// Replica is nil until a client has its first snapshot, and another after each [ReplicaChanged].
func (n *Node) Replica() *replica.Replica { return n.local.Replica }

// Player is this peer's, or 0 without a seat.
func (n *Node) Player() int { return n.local.player }

// Pending counts this peer's commands that are not yet applied or rejected.
func (n *Node) Pending() int { return len(n.local.outbox.All()) }

// AppendPending lists the taps and presses among those commands.
func (n *Node) AppendPending(inputs []world.Input) []world.Input {
	for _, p := range n.local.outbox.All() {
		if in := replica.Input(n.local.player, p.Input); p.Control == proto.NoControl && in.Kind <= world.Press && !p.Quiet {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// CatchingUp reports whether a client is running ticks that the others ran a while ago.
func (n *Node) CatchingUp() bool {
	f, following := n.role.(*follower)
	return following && f.catchingUp()
}

// Drew tells of time that went to a picture. A client that is behind runs many ticks for each, so the host must not take
// that time for the cost of one. In fast-forward it counts, since the cost is then a mean over many.
func (n *Node) Drew(took time.Duration) {
	if f, following := n.role.(*follower); following && !f.fastForward() {
		f.drawing += took
	}
}

// Done reports whether the session is over for this peer.
func (n *Node) Done() bool { return n.local.done }

// Err is why the session is over, if it went wrong.
func (n *Node) Err() error { return n.local.err }
