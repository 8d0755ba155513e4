package lockstep_test

// These tests run whole sessions over real QUIC, on a simulated network, in virtual time.

import (
	"context"
	"fmt"
	"net"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var (
	background = context.Background()
	must       = testkit.Must
	errorHas   = testkit.ErrorHas
	nearby     = netsim.Quality{RoundTrip: 20 * time.Millisecond}
	faraway    = netsim.Quality{RoundTrip: 200 * time.Millisecond}
	cut        = netsim.Quality{Loss: 1}
)

const (
	tick = time.Second / 60
	// patience is how much virtual time a test waits for an event.
	patience = 5 * time.Minute
)

const tallySource = `-- @game tally
-- @pointer
-- @setup
CREATE TABLE said(tick, player, data, CHECK (data IS NOT 'bad'));
CREATE TABLE dot(id INTEGER PRIMARY KEY, x REAL, n);
INSERT INTO dot VALUES (1, 0, 0), (2, 0, 0);
-- @on say
INSERT INTO said SELECT tick, :player, :data FROM time;
-- @on spin
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n;
-- @on poison
UPDATE dot SET n = -9223372036854775807 - 1;
-- @system move
UPDATE dot SET x = x + rand(id) * delta FROM time WHERE id = 1;
-- @system fragile every 10
SELECT abs(n) FROM dot;
-- @draw
SELECT 'circle' AS shape, id, tick * 10 AS x FROM dot, time WHERE id = 1 OR tick > 1;
`

func parse(source string) world.Game {
	game, err := gamefile.Parse("tally.sql", []byte(source))
	if err != nil {
		panic(err)
	}
	return game
}

func tally() world.Game { return parse(tallySource) }

// slowed is tally with a Go system, whose cost differs from peer to peer.
func slowed(cost func() time.Duration) world.Game {
	game := tally()
	game.Systems = append(game.Systems, world.Go("work", func(*world.Ctx) error { time.Sleep(cost()); return nil }))
	return game
}

func costing(d time.Duration) world.Game { return slowed(func() time.Duration { return d }) }

type rig struct {
	*testing.T
	net  *netsim.Network
	host *peer
	dir  string
}

func play(t *testing.T, test func(*rig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, net: netsim.New(1), dir: t.TempDir()}
		t.Cleanup(r.net.Close)
		test(r)
	})
}

type peer struct {
	*lockstep.Session
	t    *testing.T
	link *netsim.Link

	mu     sync.Mutex
	events []event.Event
	seen   map[reflect.Type]int
	news   chan struct{}
}

func (r *rig) newPeer(opts *lockstep.Options, conn net.PacketConn) *peer {
	p := &peer{t: r.T, seen: map[reflect.Type]int{}, news: make(chan struct{}, 1)}
	opts.Conn, opts.DumpDir = conn, r.dir
	opts.OnEvent = func(e event.Event) {
		p.mu.Lock()
		p.events = append(p.events, e)
		p.mu.Unlock()
		select {
		case p.news <- struct{}{}:
		default:
		}
	}
	return p
}

// start hosts without a seat.
func (r *rig) start(game world.Game, opts lockstep.Options) *peer {
	r.Helper()
	return r.startOn(r.net.Host(), game, opts)
}

func (r *rig) startOn(conn net.PacketConn, game world.Game, opts lockstep.Options) *peer {
	r.Helper()
	opts.Spectate = true
	return r.hostOn(conn, game, opts)
}

func (r *rig) hostOn(conn net.PacketConn, game world.Game, opts lockstep.Options) *peer {
	r.Helper()
	p := r.newPeer(&opts, conn)
	var err error
	p.Session, err = lockstep.Host(background, game, opts)
	must(r, err)
	r.Cleanup(func() { _ = p.Close() })
	r.host = p
	return p
}

func (r *rig) tryJoin(game world.Game, invite string, link netsim.Quality, opts lockstep.Options) (p *peer, err error) {
	way := r.net.Client(link)
	p, err = r.tryJoinOn(way.Conn, game, invite, opts)
	p.link = way
	return p, err
}

func (r *rig) tryJoinOn(conn net.PacketConn, game world.Game, invite string, opts lockstep.Options) (p *peer, err error) {
	p = r.newPeer(&opts, conn)
	p.Session, err = lockstep.Join(background, game, invite, opts)
	if err == nil {
		r.Cleanup(func() { _ = p.Close() })
	}
	return p, err
}

func (r *rig) joinWith(game world.Game, link netsim.Quality, opts lockstep.Options) *peer {
	r.Helper()
	p, err := r.tryJoin(game, r.host.Invite(), link, opts)
	must(r, err)
	return p
}

func (r *rig) join(name string, link netsim.Quality) *peer {
	r.Helper()
	return r.joinWith(r.host.Game(), link, lockstep.Options{Name: name})
}

// all lists a peer's events of one type so far.
func all[E event.Event](p *peer) (found []E) {
	synctest.Wait() // a call may return before its events are delivered
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.events {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// next waits for a peer's next event of one type.
func next[E event.Event](p *peer) E {
	p.t.Helper()
	kind, deadline := reflect.TypeFor[E](), time.After(patience)
	for {
		p.mu.Lock()
		for ; p.seen[kind] < len(p.events); p.seen[kind]++ {
			if e, ok := p.events[p.seen[kind]].(E); ok {
				p.seen[kind]++
				p.mu.Unlock()
				return e
			}
		}
		p.mu.Unlock()
		select {
		case <-p.news:
		case <-deadline:
			p.t.Fatalf("no %v event; status %+v; notices %v, errors %v", kind, p.Status(), all[event.Notice](p), all[event.Error](p))
		}
	}
}

// until waits for a status, and returns how long that took.
func (p *peer) until(what string, holds func(event.Status) bool) time.Duration {
	p.t.Helper()
	start := time.Now()
	for ; !holds(p.Status()); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			p.t.Fatalf("never %s: %+v", what, p.Status())
		}
	}
	synctest.Wait() // events follow the status
	return time.Since(start)
}

func (p *peer) stepTo(tick int64) {
	must(p.t, p.Step(tick-p.Status().Tick))
	p.until("stepped", func(s event.Status) bool { return s.Tick == tick })
}

func (p *peer) say(data string) {
	must(p.t, p.Send(world.Input{Action: "say", Data: data}))
}

func (p *peer) ask(sql string) (text string) {
	p.t.Helper()
	must(p.t, p.View(background, func(v *world.View) error {
		rows, err := v.Query(sql)
		text = strings.Trim(fmt.Sprint(rows.Values), "[]")
		return err
	}))
	return text
}

// agree pauses the session, and checks that every peer comes to the host's tick and hash.
func (r *rig) agree(peers ...*peer) event.Status {
	r.Helper()
	must(r, r.host.Pause())
	r.host.until("paused", func(s event.Status) bool { return s.Paused })
	want := r.host.Status()
	for _, p := range peers {
		p.until("at the host's pause", func(s event.Status) bool { return s.Paused && s.Tick == want.Tick && s.Phase == event.Playing })
		testkit.Equal(r, "hash", p.Status().Hash, want.Hash)
	}
	return want
}

func atMost[V time.Duration | int | int64 | float64](t *testing.T, what string, got, limit V) {
	t.Helper()
	t.Logf("%s: %v (at most %v)", what, got, limit)
	if got > limit {
		t.Fail()
	}
}

func atLeast[V time.Duration | int | int64 | float64](t *testing.T, what string, got, limit V) {
	t.Helper()
	t.Logf("%s: %v (at least %v)", what, got, limit)
	if got < limit {
		t.Fail()
	}
}

// speedOver measures the host's actual speed.
func (r *rig) speedOver(d time.Duration) float64 {
	before := r.host.Status().Tick
	time.Sleep(d)
	return float64(r.host.Status().Tick-before) / 60 / d.Seconds()
}
