package simulator_test

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
)

// weather is the state of the links that one peer has dialled.
type weather struct {
	delay, jitter time.Duration
	// loss and twice are the chances that a packet is lost, and that a datagram is repeated.
	loss, twice float64
	partitioned bool
}

// link is one end of a connection. All that crosses it is encoded and decoded, but for worlds, which never change.
type link struct {
	sim             *simulation
	weather         *weather
	owner           *peer
	other           *link
	closed, dialled bool
	loaded          int64
	lost            uint64
	// Messages keep their order, and so do transfers, but either may overtake the other.
	messages, transfers lane
}

type lane struct {
	queue []func()
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)+1))
}

// isCut is about the way from this end to the other.
func (l *link) isCut() bool {
	return l.weather.partitioned || l.sim.now.Before(l.sim.cuts[[2]*peer{l.owner, l.other.owner}])
}

func (l *link) trip() time.Duration {
	return l.weather.delay + between(l.sim.random, 0, l.weather.jitter)
}

// reliably delivers the oldest thing in a lane, trying again while the weather loses it.
func (l *link) reliably(in *lane, deliver func()) {
	in.queue = append(in.queue, deliver)
	var try func()
	try = func() {
		switch {
		case l.other.closed || l.other.owner.dead:
		case l.isCut() || l.sim.random.Float64() < l.weather.loss:
			if !l.owner.dead {
				l.sim.after(2*l.trip()+50*time.Millisecond, try)
			}
		default:
			oldest := in.queue[0]
			in.queue = in.queue[1:]
			l.other.owner.handle(oldest)
		}
	}
	l.sim.after(l.trip(), try)
}

func (l *link) arrival(m proto.Message, reliable bool) func() {
	data, to := proto.Encode(m), l.other
	l.owner.bytesSent += len(data)
	switch m := m.(type) {
	case *proto.Stance:
		l.sim.noteStance(l.owner, m)
	case *proto.Hello:
		l.sim.demandPromiseKept(l.owner, to.owner)
	}
	if !reliable && len(data) > proto.MaxDatagramBytes {
		l.sim.failf("a datagram of %d bytes", len(data))
	}
	return func() {
		m := l.decode(data)
		if _, isReport := m.(*proto.Report); isReport && !to.closed {
			l.owner.excuses.heardAt = l.sim.now
		}
		to.owner.node.Receive(to, m, reliable, to.owner.clock())
	}
}

func (l *link) Send(m proto.Message) { l.reliably(&l.messages, l.arrival(m, true)) }

func (l *link) SendEncoded(data []byte) { l.Send(l.decode(data)) }

func (l *link) decode(data []byte) proto.Message {
	m, err := proto.Decode(data)
	l.sim.must(err)
	return m
}

const lossesPerReport = 30

// SendDatagram reports only some of its losses, as a real link does not see what a queue drops.
func (l *link) SendDatagram(data []byte) {
	arrive := l.arrival(l.decode(data), false)
	for again := true; again; again = l.sim.random.Float64() < l.weather.twice {
		if !l.isCut() && l.sim.random.Float64() >= l.weather.loss {
			l.sim.after(l.trip(), func() { l.other.owner.handle(arrive) })
		} else if l.sim.random.IntN(lossesPerReport) == 0 {
			l.lost++
		}
	}
}

func (l *link) Transfer(t *replication.Transfer) {
	data, to := t.Head.Head(), l.other
	l.owner.assetsSent += len(t.Assets)
	l.reliably(&l.transfers, func() {
		head, err := proto.DecodeTransfer(data)
		l.sim.must(err)
		to.loaded += int64(len(data) + t.World.Size())
		to.owner.node.ReceiveTransfer(to, &replication.Transfer{Head: *head, World: t.World, Assets: t.Assets}, to.owner.clock())
	})
}

// Fetch has no cache.
func (l *link) Fetch(index int64, items []manifest.Item) {
	want := &proto.Want{Index: index}
	for _, item := range items {
		want.Sums = append(want.Sums, item.Sum)
	}
	l.Send(want)
}

func (l *link) Expect(*snapshot.Snapshot) {}

// Restoring has nothing to do, since no time passes within a call.
func (l *link) Restoring(proto.Report) (done func()) { return func() {} }

var errClosed = errors.New("closed")

func (l *link) lose() { l.owner.node.Lost(l, errClosed, l.owner.clock()) }

// Close without a goodbye is one packet, which may be lost or overtake the rest.
func (l *link) Close(goodbye *proto.Goodbye) {
	l.closed = true
	if goodbye != nil && !l.dialled {
		l.sim.demandCauseOfDismissal(l.other.owner, goodbye)
	}
	if goodbye != nil {
		l.Send(goodbye)
	} else if !l.isCut() && l.sim.random.Float64() >= l.weather.loss {
		l.sim.after(l.trip(), func() { l.other.owner.handle(l.other.lose) })
	}
}

func (l *link) Admit()     {}
func (*link) Nearby() bool { return false }

func (l *link) Dialled() bool { return l.dialled }

func (l *link) Key() proto.Key { return l.other.owner.key() }

func (l *link) Stats() replication.LinkStats {
	return replication.LinkStats{RoundTrip: 2*l.weather.delay + l.weather.jitter, PacketsLost: l.lost, Loaded: l.loaded}
}

// stormy weather can keep a peer silent for long.
func (w *weather) stormy() bool { return w.partitioned || w.loss > 0.1 }
