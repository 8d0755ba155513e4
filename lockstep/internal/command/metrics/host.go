package metrics

import (
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/roster"
)

// ServeHost returns at once.
func (p *Pages) ServeHost(session *lockstep.Session) {
	collect := func(s samples) {
		status, totals := session.Status(), session.Totals()
		s.clock(status)
		s.peers(status.Peers)
		s.roundTrips(status.Peers)
		s.tickTimes(totals)
		s.systemTimes(totals.Systems)
		s.totals(totals)
	}
	p.serve(collect, func() string { return troubleOf(session.Status()) })
}

func troubleOf(status event.Status) string {
	switch {
	case status.Phase == event.Over:
		return "the session has ended"
	case status.Hung:
		return "the simulation has hung"
	}
	return ""
}

func (s samples) clock(status event.Status) {
	s.flag("healthy", "1 unless the simulation has hung or ended.", troubleOf(status) == "")
	s.flag("hosting", "1 unless a player has taken over.", status.Hosting)
	s.flag("paused", "1 while the clock is paused, or waits for players.", status.Paused || status.Awaited > 0)
	s.flag("failed", "1 while the next tick cannot run, or an assertion has failed.", status.Failure != "")
	s.gauge("tick", "The last tick that has run.", float64(status.Tick))
	s.gauge("speed", "The speed that was asked for.", status.Speed)
	s.gauge("actual_speed", "The speed over the last second.", status.ActualSpeed)
}

func (s samples) peers(peers []event.Peer) {
	count := func(matches func(event.Peer) bool) float64 { return float64(roster.Count(peers, matches)) }
	players := roster.Players(peers)
	s.gauge("players", "Peers with a seat.", float64(players))
	s.gauge("spectators", "Peers without a seat.", float64(len(peers)-players))
	s.gauge("silent_peers", "Peers that have not been heard lately.", count(func(p event.Peer) bool { return p.Silent }))
	s.gauge("loading_peers", "Peers that are getting the world.", count(func(p event.Peer) bool { return p.Loading }))
	s.gauge("relayed_peers", "Peers that are reached through a relay.", count(func(p event.Peer) bool { return p.Relayed }))
}

// roundTrips gives no sample while there is nobody to measure, since a zero would pass for a good one.
func (s samples) roundTrips(peers []event.Peer) {
	var times []time.Duration
	for _, peer := range peers {
		if peer.RoundTrip > 0 && !peer.Silent {
			times = append(times, peer.RoundTrip)
		}
	}
	if len(times) == 0 {
		return
	}
	slices.Sort(times)
	s.gauge("round_trip_median_seconds", "The median of the peers' round trips.", times[len(times)/2].Seconds())
	s.gauge("round_trip_max_seconds", "The longest of the peers' round trips.", times[len(times)-1].Seconds())
}

func (s samples) tickTimes(totals lockstep.Totals) {
	buckets := map[float64]uint64{}
	for bound, count := range totals.TicksWithin {
		buckets[bound.Seconds()] = uint64(count)
	}
	desc := describe("tick_duration_seconds", "The time of each tick, with its hash and any search for failing inputs.")
	s <- prometheus.MustNewConstHistogram(desc, uint64(totals.Ticks), totals.TickTime.Seconds(), buckets)
}

// systemTimes adds up systems of one name, since Prometheus refuses a page that has a series twice.
func (s samples) systemTimes(systems []event.Cost) {
	byName := map[string]time.Duration{}
	for _, system := range systems {
		byName[strings.ToValidUTF8(system.Name, "?")] += system.Time
	}
	desc := describe("system_seconds_total", "The time of each of the game's systems.", "system")
	for name, took := range byName {
		s <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, took.Seconds(), name)
	}
}

func (s samples) totals(totals lockstep.Totals) {
	s.counter("inputs_total", "Inputs that were logged.", totals.Inputs)
	s.counter("rejections_total", "Inputs and controls that were rejected.", totals.Rejections)
	s.counter("desyncs_total", "Desyncs that were reported.", totals.Desyncs)
	s.counter("sent_bytes_total", "Bytes of QUIC packets sent.", totals.BytesSent)
	s.counter("received_bytes_total", "Bytes of QUIC packets received.", totals.BytesReceived)
	s.gauge("world_bytes", "The size of the world.", float64(totals.WorldBytes))
	s.gauge("recorder_lag_seconds", "How long the oldest entry that a recording lacks has waited.", totals.RecorderLag.Seconds())
}
