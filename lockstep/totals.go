package lockstep

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

// tickTimeBounds are the keys of [Totals.TicksWithin]. Three of them are a tick's period at 60, 30 and 20 Hz.
var tickTimeBounds = [...]time.Duration{
	100 * time.Microsecond, 250 * time.Microsecond, 500 * time.Microsecond,
	time.Millisecond, 2 * time.Millisecond, 4 * time.Millisecond, 8 * time.Millisecond,
	16700 * time.Microsecond, 33400 * time.Microsecond, 50 * time.Millisecond,
	100 * time.Millisecond, 250 * time.Millisecond, time.Second, 5 * time.Second,
}

// Totals are what a peer has done since it started, and what it holds, for whoever watches over a server.
type Totals struct {
	// Ticks counts those that this peer has run, and TickTime is what they took.
	Ticks    int64
	TickTime time.Duration
	// TicksWithin counts, for each of some fixed times, the ticks that took no longer.
	TicksWithin map[time.Duration]int64
	// Systems has the time that each has taken since the world was last loaded or upgraded.
	Systems []event.Cost
	// Inputs counts those that the host has logged. Rejections counts the inputs and controls that it has turned down.
	Inputs, Rejections int64
	Desyncs            int64
	// BytesSent and BytesReceived count QUIC's packets, without the headers of UDP or a relay.
	BytesSent, BytesReceived int64
	WorldBytes               int64
	// RecorderLag is how long the oldest entry that a recording lacks has waited for the disk.
	RecorderLag time.Duration
}

// Totals returns at once, and is as new as the status.
func (s *Session) Totals() Totals {
	s.mu.Lock()
	t := s.publishedTally
	s.mu.Unlock()
	totals := t.Totals
	totals.Systems = slices.Clone(totals.Systems)
	totals.TicksWithin = t.ticksWithin()
	if s.endpoint != nil {
		totals.BytesSent, totals.BytesReceived = s.endpoint.Traffic()
	}
	return totals
}

// tally is the totals as the loop keeps them.
type tally struct {
	Totals
	// ticksByTime counts each tick under the first bound that it kept, or else in the last place.
	ticksByTime [len(tickTimeBounds) + 1]int64
}

func (t *tally) ticked(took time.Duration) {
	place, _ := slices.BinarySearch(tickTimeBounds[:], took)
	t.ticksByTime[place]++
	t.Ticks++
	t.TickTime += took
}

func (t *tally) ticksWithin() map[time.Duration]int64 {
	within := map[time.Duration]int64{}
	var count int64
	for place, bound := range tickTimeBounds {
		count += t.ticksByTime[place]
		within[bound] = count
	}
	return within
}

func (t *tally) count(entry proto.Entry) {
	switch e := entry.(type) {
	case *proto.Act:
		t.Inputs++
	case *proto.Withdraw:
		t.Rejections += int64(len(e.Places))
	case *proto.Refuse:
		t.Rejections += e.Count
	}
}

// readTally adds what the loop does not count itself.
func (s *Session) readTally(now time.Time) tally {
	t := s.tally
	for _, r := range s.recordings {
		t.RecorderLag = max(t.RecorderLag, r.Lag(now))
	}
	if r := s.node.Replica(); r != nil {
		t.WorldBytes = int64(r.World.Size())
		systems := r.World.Game().Systems
		t.Systems = make([]event.Cost, len(systems))
		for i, took := range r.World.Costs().Systems {
			t.Systems[i] = event.Cost{Name: systems[i].Name(), Time: took}
		}
	}
	return t
}
