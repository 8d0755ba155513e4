package replication

import (
	"context"
	"errors"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// caughtUpWithin is well above what a client buffers on purpose.
const caughtUpWithin = 500 * time.Millisecond

// Config is what a node keeps through every change of role.
type Config struct {
	Name     string
	Spectate bool
	// Run is random for each start of a peer.
	Run    uint64
	Limits world.Limits
	// Clock tells the time, for the one case that a caller cannot: when a tick has failed, and more of them are tried.
	Clock func() time.Time
	// Checkpoints makes each [ReplicaChanged] carry a copy of the replica, as a recording needs.
	Checkpoints bool
	// Debug tells of what the game prints, and has a host try its assertions.
	Debug bool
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
	// resign closes the role's links without a goodbye, so that the other sides keep trying.
	resign(now time.Time)
}

// Node is one peer. Give it a role, with Host or Follow, before anything else.
// One goroutine at a time may use it, and should call Drain after every other call.
type Node struct {
	local local
	role  role
}

// NewNode returns a node with no role and no replica.
func NewNode(cfg Config) *Node { return &Node{local: local{cfg: cfg}} }

// Host makes the node the host of a replica that is not yet its own. It gives up any role and
// replica that it had; those of its own commands that the new log lacks are logged first.
// After an error nothing has changed.
func (n *Node) Host(cfg HostConfig, r *replica.Replica, now time.Time) error {
	if r == n.local.Replica {
		return errors.New("a node hosts its own replica with TakeOver")
	}
	s, err := newSequencer(&n.local, cfg, r, now)
	if err != nil {
		return err
	}
	n.change(s, now)
	s.start(r, now)
	return nil
}

// TakeOver is [Node.Host] from where the node's own replica stands, also after it has lost its host.
func (n *Node) TakeOver(cfg HostConfig, now time.Time) error {
	// The outbox is numbered for the latest epoch, so the log of an earlier one would settle the wrong commands.
	if l := &n.local; l.Replica == nil || !l.InStep() || l.State.Epoch != l.epoch {
		return errors.New("this peer has no verified world to host")
	}
	r, err := n.local.Checkpoint().Restore(context.Background(), n.local.cfg.Limits) // a client's limits are looser
	if err != nil {
		return err
	}
	if err := n.Host(cfg, r, now); err != nil {
		r.Close()
		return err
	}
	return nil
}

// Follow makes the node a client that wants a link. It gives up any role that it had, and keeps
// its replica until the host sends another. A host of another epoch gets none of this peer's earlier commands.
func (n *Node) Follow(cfg ClientConfig, now time.Time) {
	n.change(newFollower(&n.local, cfg, now), now)
}

func (n *Node) change(to role, now time.Time) {
	if n.role != nil {
		n.role.resign(now)
	}
	n.role = to
	n.local.done, n.local.err = false, nil // it was the old role that ended
}

// Close frees the replica.
func (n *Node) Close() {
	if n.local.Replica != nil {
		n.local.Close()
	}
}

// Opened takes a new link: on a host, one that it accepted; on a client, one that it dialled.
func (n *Node) Opened(link Link, now time.Time) { n.role.opened(link, now) }

// Receive takes a message, which came on the stream if it is reliable.
func (n *Node) Receive(link Link, m proto.Message, reliable bool, now time.Time) {
	n.role.receive(link, m, reliable, now)
}

// ReceiveTransfer takes a world.
func (n *Node) ReceiveTransfer(link Link, t *Transfer, now time.Time) {
	n.role.receiveTransfer(link, t, now)
}

// Lost reports a link's end, with the reason if it was the other side's fault.
func (n *Node) Lost(link Link, err error, now time.Time) { n.role.lost(link, err, now) }

// Poll does what is due, running at most one tick, and says when to call it again.
// If the context ends, a host takes back the tick that it is running, and runs it on the next call.
func (n *Node) Poll(ctx context.Context, now time.Time) time.Time { return n.role.poll(ctx, now) }

// Submit sends one of this peer's own commands.
func (n *Node) Submit(c proto.Command, now time.Time) { n.role.submit(c, now) }

// Quit leaves the session or, on the host, ends it once the clients have heard.
func (n *Node) Quit(now time.Time) { n.role.quit(now) }

// WantsLink reports whether the driver should be dialling the host.
func (n *Node) WantsLink() bool {
	f, following := n.role.(*follower)
	return following && f.wantsLink()
}

// DialFailed ends a client's session with an error that another try would not mend.
func (n *Node) DialFailed(err error) {
	if f, following := n.role.(*follower); following {
		f.finish(nil, err)
	}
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
func (n *Node) Pending() int { return len(n.local.outbox.pending) }

// AppendPending lists the taps and presses among those commands.
func (n *Node) AppendPending(inputs []world.Input) []world.Input {
	for _, p := range n.local.outbox.pending {
		if in := replica.Input(n.local.player, p.Input); p.Control == proto.NoControl && in.Kind <= world.Press {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// CatchingUp reports whether a client is running ticks that the others ran a while ago. Two may wait in a slow game.
func (n *Node) CatchingUp() bool {
	f, following := n.role.(*follower)
	return following && time.Duration(f.inbox.ticks-2)*clock.Period(f.World.Game().Hz, f.State.Clock.Speed) > caughtUpWithin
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
