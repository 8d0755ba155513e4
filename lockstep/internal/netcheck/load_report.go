package netcheck

import (
	"context"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
)

// A session that keeps less than slowShare of the speed that was asked for gets a warning.
const slowShare = 0.9

// LoadReport is the verdict on a host under load.
type LoadReport struct {
	NetReport
	// Speed is what the session ran at, while it was not paused.
	Speed float64 `json:"speed"`
	// Resyncs counts the times that a peer was given the world anew, as when it was too far behind.
	Resyncs  int `json:"resyncs"`
	Rejected int `json:"rejected"`
}

// Lines is the report for people.
func (r LoadReport) Lines() []string {
	return append(r.NetReport.Lines(),
		fmt.Sprintf("speed      %.2fx; %d inputs rejected; %d times a peer had to load the world anew", r.Speed, r.Rejected, r.Resyncs))
}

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

// verdict returns a desync in the report alone, and any other failure as the error too.
func (c *crowd) verdict(before, after reading, behind int) (*LoadReport, error) {
	ticks, peers, err := after.Tick-before.Tick, float64(c.Peers), c.failure(after.Status)
	r := &LoadReport{NetReport: NetReport{Peers: c.Peers}}
	r.Report = checker.Report{OK: err == nil, Tick: after.Tick, Hash: after.Hash}
	r.Message = fmt.Sprintf("%d peers agreed with the host for %d ticks", c.Peers, ticks)
	if err != nil {
		r.Message = fmt.Sprintf("the load broke off after %d ticks", ticks)
	}
	if c.seen.complete(&r.NetReport) {
		err = nil
	} else if ticks <= 0 {
		return nil, err
	}
	r.Resyncs, r.Rejected = c.seen.setbacks()
	if ticks > 0 {
		seconds := max(after.at.Sub(before.at)-c.paused, lookEvery).Seconds()
		r.Speed = (after.Time - before.Time) / seconds
		r.Up = float64(after.sent-before.sent) / peers / seconds
		r.Down = float64(after.received-before.received) / peers / seconds
		r.LateShare = min(float64(after.lateTicks-before.lateTicks)/peers/float64(ticks), 1)
		c.warn(r, ticks, after.Speed, behind)
	}
	return r, err
}

// failure is why the load did not hold, if it did not.
func (c *crowd) failure(last event.Status) error {
	for i, peer := range c.peers {
		if peer.Status().Phase != event.Over {
			continue
		}
		if err := peer.Wait(context.Background()); err != nil {
			return fmt.Errorf("peer %d of %d: %w", i+1, c.Peers, err)
		}
	}
	switch successor := c.seen.successor(); {
	case successor != "":
		return fmt.Errorf("%w: %s has taken over", ErrHostGone, successor)
	case isSilent(last):
		return fmt.Errorf("%w: it is silent", ErrHostGone)
	case last.Failure != "":
		return fmt.Errorf("the game failed: %s", last.Failure)
	}
	return nil
}

func (c *crowd) warn(r *LoadReport, ticks int64, askedSpeed float64, behind int) {
	warnIf := func(applies bool, format string, args ...any) {
		if applies {
			r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
		}
	}
	warnIf(r.OK && ticks < c.Ticks, "the load was ended before its %d ticks", c.Ticks)
	warnIf(r.OK && behind > 0, "%d peers had not yet run the last tick", behind)
	warnIf(r.OK && r.Speed < slowShare*askedSpeed, "it ran at %.2fx, where %vx was asked for", r.Speed, askedSpeed)
	secondOfTicks := float64(c.peers[0].Game().Hz) * askedSpeed
	warnIf(float64(c.mostWaiting) > max(secondOfTicks, 2) || r.Resyncs > 0 && r.Reconnects == 0,
		"its peers did not keep up with the ticks that reached them, so this machine may be the limit, and not the host")
}
