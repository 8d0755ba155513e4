package checker

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

// reading is how a crowd stands at one moment.
type reading struct {
	event.Status // of its first peer
	at           time.Time
	// These are sums over all peers.
	sent, received, lateTicks int64
}

func (c *crowd) measure(status event.Status) reading {
	r := reading{Status: status, at: time.Now()}
	for _, peer := range c.peers {
		totals := peer.Totals()
		r.sent += totals.BytesSent
		r.received += totals.BytesReceived
		r.lateTicks += peer.Status().LateTicks
	}
	return r
}

// verdict takes what awaitAll found. A desync is a finding, so it takes the place of any peer's error.
func (c *crowd) verdict(before, after reading, behind int, err error) (*LoadReport, error) {
	ticks, seconds, peers := after.Tick-before.Tick, after.at.Sub(before.at).Seconds(), float64(c.Peers)
	if ticks <= 0 && !c.seen.hasDesync() {
		return nil, err
	}
	r := &LoadReport{NetReport: NetReport{Peers: c.Peers}}
	r.Report = Report{OK: err == nil, Tick: after.Tick, Hash: after.Hash}
	r.Message = fmt.Sprintf("%d peers agreed with the host for %d ticks", c.Peers, ticks)
	if err != nil {
		r.Message = err.Error()
	} else if behind > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%d peers had not yet run the last of those", behind))
	}
	if ticks > 0 {
		r.Speed = (after.Time - before.Time) / seconds
		r.Up = float64(after.sent-before.sent) / peers / seconds
		r.Down = float64(after.received-before.received) / peers / seconds
		r.LateShare = float64(after.lateTicks-before.lateTicks) / peers / float64(ticks)
	}
	if c.seen.complete(&r.NetReport) {
		err = nil
	}
	r.Resyncs, r.Rejected = c.seen.setbacks()
	return r, err
}
