package netcheck

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

// probeEvery is how often each player sends an input of its own, so that there is a delay to measure in any game.
const probeEvery = 250 * time.Millisecond

// NetReport is the verdict on a game over a bad link.
type NetReport struct {
	checker.Report
	Peers       int           `json:"peers"`
	Inputs      int           `json:"inputs"`
	MedianDelay time.Duration `json:"median_delay_ns"`
	P99Delay    time.Duration `json:"p99_delay_ns"`
	// LateShare is the share of ticks that came more than a tick late.
	LateShare  float64 `json:"late_share"`
	Reconnects int     `json:"reconnects"`
	// Up and Down are one client's mean UDP payload, in bytes a second.
	Up   float64 `json:"up_bytes_per_second"`
	Down float64 `json:"down_bytes_per_second"`
}

// Lines is the report for people.
func (r NetReport) Lines() []string {
	return append(r.Report.Lines(),
		fmt.Sprintf("delay      %v median, %v at the 99th percentile, from input to effect, over %d inputs",
			r.MedianDelay.Round(time.Millisecond), r.P99Delay.Round(time.Millisecond), r.Inputs),
		fmt.Sprintf("stalls     %.1f%% of ticks came more than a tick late; %d reconnects", 100*r.LateShare, r.Reconnects),
		fmt.Sprintf("bandwidth  %.1f kB/s down and %.1f kB/s up for each client", r.Down/1000, r.Up/1000))
}

// Net plays a game, in real time, between a host and clients on a simulated network, over real QUIC.
func Net(ctx context.Context, newGame func() world.Game, link netsim.Quality, speed float64, opts checker.Options) (NetReport, error) {
	network := netsim.New(opts.Seed)
	defer network.Close()
	game := newGame()
	hz := cmp.Or(game.Hz, world.DefaultHz)
	opts.Ticks = cmp.Or(opts.Ticks, int64(checker.DefaultSeconds*float64(hz)*speed))
	opts = opts.WithDefaults(game)
	host, err := lockstep.Host(ctx, game, lockstep.Options{
		Conn: network.Host(), Spectate: true, Seed: opts.Seed, Limits: opts.Limits,
		Wait: opts.Players, MaxPlayers: opts.Players, Ticks: opts.Ticks, Speed: speed,
		Debug: true, OnEvent: func(e event.Event) {
			if line, ok := e.(event.Print); ok {
				opts.Print(line)
			}
		},
	})
	if err != nil {
		return NetReport{}, err
	}
	var seen observations
	var playing sync.WaitGroup
	links := make([]*netsim.Link, opts.Players)
	clients := make([]event.Status, opts.Players)
	errs := make([]error, opts.Players)
	for i := range links {
		links[i] = network.Client(link)
		clientOpts := lockstep.Options{Conn: links[i].Conn, Bot: true, Limits: opts.Limits, OnEvent: seen.onEvent}
		playing.Go(func() { clients[i], errs[i] = playClient(ctx, host, newGame(), clientOpts) })
	}
	r := NetReport{Peers: opts.Players}
	r.Up, r.Down = seen.watchHost(host, links, opts)
	playing.Wait()
	if seen.failure != "" {
		return r, fmt.Errorf("the game failed: %s", seen.failure)
	}
	return seen.verdict(r, host.Status(), clients, cmp.Or(errs...))
}

// playClient joins, plays to the end, and returns the client's last status. If it cannot join, it ends the session for all.
func playClient(ctx context.Context, host *lockstep.Session, game world.Game, opts lockstep.Options) (event.Status, error) {
	client, err := lockstep.Join(ctx, game, host.Invite(), opts)
	if err != nil {
		_ = host.Close()
		return event.Status{}, err
	}
	every(probeEvery, client.Done(), func() {
		if client.Status().Tick > 0 {
			_ = client.Send(world.Input{Action: "check net", NoX: true, NoY: true}) // fails only at the end
		}
	})
	return client.Status(), client.Wait(ctx)
}

func every(period time.Duration, until <-chan struct{}, do func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-until:
			return
		case <-ticker.C:
			do()
		}
	}
}

// watchHost waits for the end, and measures the traffic of play alone: no handshakes, no snapshots.
func (o *observations) watchHost(host *lockstep.Session, links []*netsim.Link, opts checker.Options) (up, down float64) {
	var since time.Time
	var upBefore, downBefore int64
	every(probeEvery/5, host.Done(), func() {
		status := host.Status()
		opts.Progress(status.Tick, opts.Ticks)
		if status.Failure != "" {
			o.failure = status.Failure
			_ = host.Close()
		}
		upNow, downNow := totalTraffic(links)
		switch {
		case status.Tick == 0 || since.IsZero():
			since = time.Now()
			upBefore, downBefore = upNow, downNow
		case status.Tick < opts.Ticks:
			clientSeconds := time.Since(since).Seconds() * float64(len(links))
			up = float64(upNow-upBefore) / clientSeconds
			down = float64(downNow-downBefore) / clientSeconds
		}
	})
	return up, down
}

func totalTraffic(links []*netsim.Link) (up, down int64) {
	for _, link := range links {
		linkUp, linkDown := link.Traffic()
		up += linkUp
		down += linkDown
	}
	return up, down
}

// verdict completes the report. A desync is a finding, so it takes the place of any client's error.
func (o *observations) verdict(r NetReport, host event.Status, clients []event.Status, clientErr error) (NetReport, error) {
	r.Report = checker.Report{OK: true, Tick: host.Tick, Hash: host.Hash}
	r.Message = fmt.Sprintf("the host and %d clients ended on one hash", len(clients))
	for _, client := range clients {
		r.LateShare += float64(client.LateTicks) / float64(max(host.Tick, 1)*int64(len(clients)))
		if client.Tick != host.Tick || client.Hash != host.Hash {
			r.OK = false
			r.Message = fmt.Sprintf("a client ended on tick %d with hash %s", client.Tick, client.Hash)
		}
	}
	if o.complete(&r) {
		return r, nil
	}
	return r, clientErr
}
