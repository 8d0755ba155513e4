package simulator_test

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
)

// identity is what a peer keeps from one start to the next.
type identity struct {
	number   int
	spectate bool
}

func (id identity) key() proto.Key { return proto.Key{byte(id.number), byte(id.number >> 8), 1} }
func (id identity) name() string   { return fmt.Sprint("peer", id.number) }

// peer is one process: it drives a node as a session would.
type peer struct {
	identity
	sim     *simulation
	node    *replication.Node
	run     int
	weather *weather
	// drift is how much faster this peer's clock runs than the simulation's.
	drift    float64
	tickCost time.Duration
	// searched is the time that the running poll has spent on failing inputs.
	searched time.Duration

	dead, hosting, listens bool
	dialling               map[proto.Key]bool
	busyTill               time.Time
	backlog                []func()
	polls                  int
	link                   *link
	// opened holds the links that its node has been given.
	opened []*link

	// The rest of this group is for a session that outlives its host. at is the last entry that it has applied.
	at      *written
	epoch   uint64
	voter   proto.Voter
	votedIn proto.Term
	state   proto.State
	// recorded is the last snapshot in its state folder, if it has one.
	hasFolder  bool
	recorded   replica.Checkpoint
	recordedAt *written

	sent    sentInputs
	excuses excuses
	// ticksRun, assetsSent and disputes are for the tests of single moments.
	ticksRun   int64
	assetsSent int
	disputes   []replication.Desync

	// worked is real time, for benchmarks only.
	worked    time.Duration
	bytesSent int
}

func (s *simulation) newPeer(id identity) *peer {
	p := &peer{identity: id, sim: s, run: len(s.peers) + 1, weather: &weather{delay: 20 * time.Millisecond}}
	p.sent.fates, p.dialling, p.voter = map[string]*fates{}, map[proto.Key]bool{}, proto.Voter{Key: id.key(), Run: uint64(p.run)}
	p.node = replication.NewNode(replication.Config{
		Name: id.name(), Spectate: id.spectate, Run: uint64(p.run), Limits: limits, Checkpoints: true, Clock: p.clockInSearch,
		Key: id.key(), HistoryBytes: s.historyBytes, GiveUpAfter: time.Hour, Start: start, CrowdAbove: crowdAboveFor(s.seed),
	})
	s.peers = append(s.peers, p)
	s.t.Cleanup(p.node.Close)
	p.pollAfter(0)
	return p
}

func (p *peer) live() bool { return !p.dead && !p.node.Done() }

func (p *peer) clock() time.Time {
	return p.sim.now.Add(time.Duration(float64(p.sim.now.Sub(start)) * p.drift))
}

// handle runs work on the node, or queues it while the peer is busy or frozen.
func (p *peer) handle(work func()) {
	if p.dead {
		return
	}
	p.backlog = append(p.backlog, work)
	p.pollAfter(0)
}

// pollAfter replaces any poll that was planned before.
func (p *peer) pollAfter(d time.Duration) {
	p.polls++
	serial := p.polls
	p.sim.after(max(d, p.busyTill.Sub(p.sim.now)), func() {
		if serial == p.polls && !p.dead {
			p.poll()
		}
	})
}

func (p *peer) poll() {
	if p.sim.now.Before(p.busyTill) {
		p.pollAfter(0)
		return
	}
	defer func(start time.Time) { p.worked += time.Since(start) }(time.Now())
	for len(p.backlog) > 0 && !p.node.Done() {
		work := p.backlog[0]
		p.backlog = p.backlog[1:]
		work()
		p.collect()
	}
	if p.node.Done() {
		return
	}
	wake := p.node.Poll(background, p.clock())
	if ticked := p.collect(); ticked {
		p.busyTill = p.sim.now.Add(p.tickCost + p.searched)
		if p.sim.history != nil {
			p.pulseWhileBusy()
		}
	}
	p.searched = 0
	p.dial()
	p.pollAfter(wake.Sub(p.clock()))
}

// collect takes the node's output, and reports whether a tick has run.
func (p *peer) collect() (ticked bool) {
	for _, output := range p.node.Drain() {
		if p.sim.history != nil {
			p.takeInSuccession(output)
		}
		switch o := output.(type) {
		case replication.Told:
			p.sent.hear(o.Event)
		case replication.Desync:
			p.sim.demandCauseOfDesync(p, o)
			p.disputes = append(p.disputes, o)
		case replication.ReplicaChanged:
			if p == p.sim.host && p.sim.history == nil {
				p.sim.recorded = append(p.sim.recorded, *o.Checkpoint)
			}
		case replication.Applied:
			if p.sim.history == nil {
				p.sim.demandOneLog(p, o)
			}
			if _, isTick := o.Entry.(*proto.Tick); isTick {
				ticked = true
				p.ticksRun++
			}
		}
	}
	return ticked
}

func (p *peer) dial() {
	if p.node.WantsLink() {
		p.connect(proto.Key{}, func() *peer { return p.sim.host }) // it always has the latest invite
	}
	p.callWanted()
}

// connect tries once to reach the process that has a key by then.
func (p *peer) connect(key proto.Key, find func() *peer) {
	if p.dialling[key] {
		return
	}
	p.dialling[key] = true
	p.sim.after(2*p.weather.delay+100*time.Millisecond, func() {
		to := find()
		ours := &link{sim: p.sim, weather: p.weather, owner: p, dialled: true}
		theirs := &link{sim: p.sim, weather: p.weather, owner: to, other: ours}
		ours.other = theirs
		if to == nil || to.dead || !to.listens || p.dead || ours.isCut() || theirs.isCut() {
			delete(p.dialling, key)
			return
		}
		p.link = ours
		to.handle(func() { to.open(theirs) })
		p.handle(func() {
			delete(p.dialling, key)
			p.open(ours)
		})
	})
}

func (p *peer) open(l *link) {
	p.opened = append(p.opened, l)
	p.node.Opened(l, p.clock())
}

// clockInSearch makes failing inputs slow on some seeds, so that their senders use up their allowance.
func (p *peer) clockInSearch() time.Time {
	if p.sim.seed%5 < 2 && !p.sim.healed {
		p.searched += 150 * time.Millisecond
	}
	return p.clock().Add(p.searched)
}
