package checker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

// probeEvery is how often each player sends an input of its own, so that there is a delay to measure in any game.
const probeEvery = 250 * time.Millisecond

// NetReport is the verdict on a game over a bad link.
type NetReport struct {
	Report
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

// trial gathers what all peers of a simulated session see.
type trial struct {
	mu      sync.Mutex
	delays  []time.Duration
	desync  *event.Desync
	failure string
	rejoins int
}

func (t *trial) onEvent(e event.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := e.(type) {
	case event.Applied:
		t.delays = append(t.delays, e.Delay)
	case event.Desync:
		t.desync = cmp.Or(t.desync, &e)
	case event.Reconnected:
		t.rejoins++
	}
}

// Net plays a game, in real time, between a host and clients on a simulated network, over real QUIC.
func Net(ctx context.Context, newGame func() world.Game, link netsim.Quality, speed float64, opts Options) (NetReport, error) {
	network := netsim.New(opts.Seed)
	defer network.Close()
	var t trial
	game := newGame()
	hz := cmp.Or(game.Hz, world.DefaultHz)
	opts.Ticks = cmp.Or(opts.Ticks, int64(defaultSeconds*float64(hz)*speed))
	opts = opts.withDefaults(game)
	host, err := lockstep.Host(ctx, game, lockstep.Options{
		Conn: network.Host(), Spectate: true, Seed: opts.Seed, Limits: opts.Limits, Wait: opts.Players, MaxPlayers: opts.Players, Ticks: opts.Ticks, Speed: speed,
	})
	if err != nil {
		return NetReport{}, err
	}
	var playing sync.WaitGroup
	links, clients, errs := make([]*netsim.Link, opts.Players), make([]event.Status, opts.Players), make([]error, opts.Players)
	for i := range links {
		links[i] = network.Client(link)
		playing.Go(func() {
			client, err := lockstep.Join(ctx, newGame(), host.Invite(), lockstep.Options{Conn: links[i].Conn, Bot: true, Limits: opts.Limits, OnEvent: t.onEvent})
			if errs[i] = err; err != nil {
				_ = host.Close()
				return
			}
			every(probeEvery, client.Done(), func() {
				if client.Status().Tick > 0 {
					_ = client.Send(world.Input{Action: "check net", NoX: true, NoY: true}) // fails only at the end
				}
			})
			clients[i], errs[i] = client.Status(), client.Wait(ctx)
		})
	}
	r := NetReport{Peers: opts.Players}
	r.Up, r.Down = t.watchHost(host, links, opts)
	playing.Wait()
	if t.failure != "" {
		return r, fmt.Errorf("the game failed: %s", t.failure)
	}
	return t.verdict(r, host.Status(), clients, cmp.Or(errs...))
}

func every(period time.Duration, until <-chan struct{}, do func()) {
	for ticker := time.NewTicker(period); ; {
		select {
		case <-until:
			ticker.Stop()
			return
		case <-ticker.C:
			do()
		}
	}
}

// watchHost waits for the end, and measures the traffic of play alone: no handshakes, no snapshots.
func (t *trial) watchHost(host *lockstep.Session, links []*netsim.Link, opts Options) (up, down float64) {
	var since time.Time
	var upBefore, downBefore int64
	every(probeEvery/5, host.Done(), func() {
		status := host.Status()
		if opts.Progress(status.Tick, opts.Ticks); status.Failure != "" {
			t.failure = status.Failure
			_ = host.Close()
		}
		var upNow, downNow int64
		for _, link := range links {
			u, d := link.Traffic()
			upNow, downNow = upNow+u, downNow+d
		}
		if status.Tick == 0 || since.IsZero() {
			since, upBefore, downBefore = time.Now(), upNow, downNow
		} else if clientSeconds := time.Since(since).Seconds() * float64(len(links)); status.Tick < opts.Ticks {
			up, down = float64(upNow-upBefore)/clientSeconds, float64(downNow-downBefore)/clientSeconds
		}
	})
	return up, down
}

func (t *trial) verdict(r NetReport, host event.Status, clients []event.Status, failure error) (NetReport, error) {
	r.Report = Report{OK: true, Tick: host.Tick, Hash: host.Hash, Message: fmt.Sprintf("the host and %d clients ended on one hash", len(clients))}
	for _, client := range clients {
		r.LateShare += float64(client.LateTicks) / float64(max(host.Tick, 1)*int64(len(clients)))
		if client.Tick != host.Tick || client.Hash != host.Hash {
			r.OK, r.Message = false, fmt.Sprintf("a client ended on tick %d with hash %s", client.Tick, client.Hash)
		}
	}
	slices.Sort(t.delays)
	if r.Inputs, r.Reconnects = len(t.delays), t.rejoins; r.Inputs > 0 {
		r.MedianDelay, r.P99Delay = t.delays[r.Inputs/2], t.delays[r.Inputs*99/100]
	}
	if d := t.desync; d != nil {
		r.Report = Report{Tick: d.Tick, Hash: host.Hash, Difference: d.Difference, Sides: [2]string{"the host", d.Name}}
		r.Message = fmt.Sprintf("%s went out of step on tick %d; \"check run\" names the system", d.Name, d.Tick)
		return r, nil
	}
	return r, failure
}
