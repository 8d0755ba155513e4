package simulator_test

import (
	"bytes"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
)

// node is one run of one peer.
type node struct {
	sim     *simulation
	machine *replication.Node
	key     proto.Key
	run     int
	weather *weather
	// drift is how much faster this peer's clock runs than the simulation's.
	drift    float64
	tickCost time.Duration

	dead, dialling bool
	busyTill       time.Time
	backlog        []func()
	polls          int
	link           *link

	// worked is real time, for benchmarks only.
	worked    time.Duration
	bytesSent int

	sent   int
	fates  map[string][]event.Event // by action, which is unique to each input
	delays []time.Duration
}

func (n *node) clock() time.Time {
	return n.sim.now.Add(time.Duration(float64(n.sim.now.Sub(epoch)) * n.drift))
}

// handle runs work on the node, or queues it while the node is busy or frozen.
func (n *node) handle(work func()) {
	if n.dead {
		return
	}
	n.backlog = append(n.backlog, work)
	n.pollAfter(0)
}

func (n *node) pollAfter(d time.Duration) {
	n.polls++
	serial := n.polls
	n.sim.after(max(d, n.busyTill.Sub(n.sim.now)), func() {
		if serial == n.polls && !n.dead {
			n.poll()
		}
	})
}

func (n *node) poll() {
	if n.sim.now.Before(n.busyTill) {
		n.pollAfter(0)
		return
	}
	defer func(start time.Time) { n.worked += time.Since(start) }(time.Now())
	for len(n.backlog) > 0 && !n.machine.Done() {
		work := n.backlog[0]
		n.backlog = n.backlog[1:]
		work()
		n.collect()
	}
	if n.machine.Done() {
		return
	}
	wake := n.machine.Poll(n.clock())
	if n.collect() {
		n.busyTill = n.sim.now.Add(n.tickCost)
	}
	n.dial()
	n.pollAfter(wake.Sub(n.clock()))
}

func (n *node) dial() {
	if n.dialling || !n.machine.WantsLink() {
		return
	}
	n.dialling = true
	n.sim.after(2*n.weather.delay+100*time.Millisecond, func() {
		if n.dialling = false; n.weather.partitioned || n.dead {
			return
		}
		host := n.sim.host
		ours, theirs := &link{sim: n.sim, weather: n.weather, owner: n}, &link{sim: n.sim, weather: n.weather, owner: host}
		ours.other, theirs.other, n.link = theirs, ours, ours
		n.dialling = true
		host.handle(func() { host.machine.Opened(theirs, host.clock()) })
		n.handle(func() { n.dialling = false; n.machine.Opened(ours, n.clock()) })
	})
}

func (n *node) collect() (ticked bool) {
	for _, output := range n.machine.Drain() {
		switch o := output.(type) {
		case replication.Told:
			n.Emit(o.Event)
		case replication.Desync:
			n.Investigate(o)
		case replication.Applied:
			n.Applied(o.Entry, o.Index)
			_, isTick := o.Entry.(*proto.Tick)
			ticked = ticked || isTick
		}
	}
	return ticked
}

func (n *node) Emit(e event.Event) {
	switch e := e.(type) {
	case event.Applied:
		n.fates[e.Action], n.delays = append(n.fates[e.Action], e), append(n.delays, e.Delay)
	case event.Rejected:
		n.fates[e.Action] = append(n.fates[e.Action], e)
	}
}

func (n *node) Investigate(c replication.Desync) {
	if n.sim.desyncs++; n.sim.corruptions == 0 {
		n.sim.failf("%s went out of step on tick %d with no cause: %v %s", c.Name, c.Tick, c.Tables, c.Note)
	}
}

// Applied holds every peer to the host's one log.
func (n *node) Applied(entry proto.Entry, index int64) {
	encoded := proto.AppendEntry(nil, entry)
	if n == n.sim.host {
		n.sim.log = append(n.sim.log, encoded)
	} else if !bytes.Equal(n.sim.log[index], encoded) {
		n.sim.failf("run %d has another entry %d than the host: %+v", n.run, index, entry)
	}
}
