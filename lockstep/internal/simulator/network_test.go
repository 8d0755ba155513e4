package simulator_test

import (
	"container/heap"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
)

// agenda is the simulation's time and all that is due to happen in it.
type agenda struct {
	now    time.Time
	items  []item
	serial int
}

type item struct {
	at     time.Time
	serial int
	do     func()
}

func (a *agenda) Len() int      { return len(a.items) }
func (a *agenda) Swap(i, j int) { a.items[i], a.items[j] = a.items[j], a.items[i] }
func (a *agenda) Push(x any)    { a.items = append(a.items, x.(item)) }

func (a *agenda) Less(i, j int) bool {
	x, y := a.items[i], a.items[j]
	return x.at.Before(y.at) || x.at.Equal(y.at) && x.serial < y.serial
}

func (a *agenda) Pop() any {
	last := a.items[len(a.items)-1]
	a.items = a.items[:len(a.items)-1]
	return last
}

func (a *agenda) after(d time.Duration, do func()) {
	a.serial++
	heap.Push(a, item{a.now.Add(max(d, 0)), a.serial, do})
}

func (a *agenda) runFor(d time.Duration) {
	end := a.now.Add(d)
	for a.Len() > 0 && !a.items[0].at.After(end) {
		next := heap.Pop(a).(item)
		a.now = next.at
		next.do()
	}
	a.now = end
}

// weather is the state of one client's way to the host.
type weather struct {
	delay, jitter time.Duration
	loss, twice   float64
	partitioned   bool
}

// link is one end of a connection. Everything that crosses it is encoded and decoded.
type link struct {
	sim     *simulation
	weather *weather
	owner   *node
	other   *link
	closed  bool
	loaded  int64
	// Messages keep their order, and so do transfers, but either may overtake the other.
	messages, transfers lane
}

type lane struct {
	queue []func()
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)+1))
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
		case l.weather.partitioned || l.sim.random.Float64() < l.weather.loss:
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
	if l.owner.bytesSent += len(data); !reliable && len(data) > proto.MaxDatagramBytes {
		l.sim.failf("a datagram of %d bytes", len(data))
	}
	return func() {
		m, err := proto.Decode(data)
		l.sim.must(err)
		to.owner.machine.Receive(to, m, reliable, to.owner.clock())
	}
}

func (l *link) Send(m proto.Message) { l.reliably(&l.messages, l.arrival(m, true)) }

func (l *link) SendDatagram(m proto.Message) {
	arrive := l.arrival(m, false)
	for again := true; again; again = l.sim.random.Float64() < l.weather.twice {
		if !l.weather.partitioned && l.sim.random.Float64() >= l.weather.loss {
			l.sim.after(l.trip(), func() { l.other.owner.handle(arrive) })
		}
	}
}

func (l *link) Transfer(t *proto.Transfer) {
	data, to := slices.Concat(t.Head(), t.World), l.other
	l.reliably(&l.transfers, func() {
		t, err := proto.DecodeTransfer(data)
		l.sim.must(err)
		to.loaded += int64(len(data))
		to.owner.machine.ReceiveTransfer(to, t, to.owner.clock())
	})
}

var errClosed = errors.New("closed")

func (l *link) lose() { l.owner.machine.Lost(l, errClosed, l.owner.clock()) }

// Close without a goodbye is one packet, which may be lost or overtake the rest.
func (l *link) Close(goodbye *proto.Goodbye) {
	if l.closed = true; goodbye != nil {
		l.Send(goodbye)
	} else if !l.weather.partitioned && l.sim.random.Float64() >= l.weather.loss {
		l.sim.after(l.trip(), func() { l.other.owner.handle(l.other.lose) })
	}
}

func (l *link) Admit()         {}
func (l *link) Key() proto.Key { return l.other.owner.key }

func (l *link) Stats() replication.LinkStats {
	return replication.LinkStats{RoundTrip: 2*l.weather.delay + l.weather.jitter, Loaded: l.loaded}
}
