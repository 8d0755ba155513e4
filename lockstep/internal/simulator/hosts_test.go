package simulator_test

// Trouble for a session that outlives its host.

import (
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
)

// newSuccession starts with three to five players, who have had the time to become voters, and a spectator.
func newSuccession(t testing.TB, seed uint64, hz int) *simulation {
	s := newNetwork(t, seed, hz)
	s.history = newHistory()
	s.hostConfig.Succession = true
	s.startFirstHost(identity{number: -1, spectate: s.random.IntN(4) == 0})
	for slot := s.random.IntN(3); slot < maxClients; slot++ {
		s.launch(slot).drift = pick(s, 0, 0.01, -0.01)
	}
	s.runFor(2 * time.Second)
	return s
}

// round is some ordinary trouble with a blow to the host in its midst. A quarter of the seeds have impatient persons.
func (s *simulation) round() {
	const steps = 24
	blowAt := s.random.IntN(steps / 2)
	s.healed = false
	for step := range steps {
		switch {
		case step == blowAt || s.random.IntN(40) == 0:
			s.strikeHost()
		case s.seed%4 == 0 && s.random.IntN(8) == 0:
			s.giveWord(pick(s, s.peers...))
		case s.random.IntN(60) == 0:
			s.kick(pick(s, s.peers...))
		case s.random.IntN(2) == 0:
			s.trouble()
		default:
			s.play(pick(s, s.peers[max(len(s.peers)-8, 0):]...))
		}
		s.runFor(between(s.random, 0, 600*time.Millisecond))
	}
}

func (s *simulation) strikeHost() {
	host := s.host
	if s.random.IntN(3) == 0 {
		s.ambushes++
	}
	switch roll := s.random.IntN(10); {
	case roll < 6:
		s.strike(host)
	case roll < 9:
		name := pick(s, "", identity{number: s.random.IntN(maxClients)}.name())
		host.handle(func() { _ = host.node.HandOver(name, host.clock()) }) // it may have stepped down, or have no such player
	default:
		host.excuses.quit = true
		host.handle(func() { host.node.Quit(host.clock()) })
	}
}

// strike kills, freezes or cuts off one peer: both ways or one way, and from all others or from some.
func (s *simulation) strike(p *peer) {
	until := s.now.Add(between(s.random, 0, pick(s, 3*time.Second, 15*time.Second)))
	side := []*peer{p}
	out, in := true, true
	switch s.random.IntN(7) {
	case 0, 1:
		s.kill(p)
		return
	case 2:
		p.busyTill = until
		p.excuses.cutOff(until)
		return
	case 3:
		out = false
	case 4:
		in = false
	case 5:
		side = append(side, pick(s, s.peers...), pick(s, s.peers...))
	}
	for _, inside := range side {
		inside.excuses.cutOff(until)
		for _, outside := range s.peers {
			if out && !slices.Contains(side, outside) {
				s.cuts[[2]*peer{inside, outside}] = until
			}
			if in && !slices.Contains(side, outside) {
				s.cuts[[2]*peer{outside, inside}] = until
			}
		}
	}
}

// kick has the latest host, which may be cut off, keep a key out for a while.
func (s *simulation) kick(p *peer) {
	host := s.host
	s.kicked[p.key()] = true
	host.handle(func() {
		s.kicking = true
		_ = host.node.Kick(p.name(), host.clock()) // it may have stepped down, or have no such peer
		host.collect()
		s.kicking = false
	})
	s.after(15*time.Second, func() {
		host := s.host
		host.handle(func() { _ = host.node.Unkick(p.name(), host.clock()) })
	})
}

// ambush strikes a peer that has just got a part in a change of host, if one is planned.
func (s *simulation) ambush(p *peer) {
	if s.ambushes > 0 && s.random.IntN(4) == 0 {
		s.ambushes--
		s.tally.ambushes++
		s.after(between(s.random, 0, pick(s, 0, 300*time.Millisecond)), func() { s.strike(p) })
	}
}

// kill starts a host anew from its state folder, on a third of the seeds.
func (s *simulation) kill(p *peer) {
	if !p.live() {
		return
	}
	p.dead = true
	if s.seed%3 == 1 && p.hasFolder {
		lostEntries, wait := pick(s, 0, 3, 40), between(s.random, 0, 8*time.Second)
		s.restartAt = s.now.Add(wait)
		s.after(wait, func() { s.restart(p, lostEntries) })
	}
}

func (s *simulation) restart(old *peer, lostEntries int) {
	if s.process(old.key()) != nil {
		return
	}
	lost := old.at.since(old.recordedAt)
	kept := lost
	for len(kept) > max(len(lost)-lostEntries, 0) && !isWrittenAtOnce(s.decode(kept[len(kept)-1].encoded)) {
		kept = kept[:len(kept)-1]
	}
	r, err := old.recorded.Restore(background, limits)
	s.must(err)
	at := old.recordedAt
	for _, at = range kept {
		if r.Apply(background, s.decode(at.encoded), replica.Verify) != nil {
			r.Close()
			return // its last tick had not been mended
		}
	}
	s.history.restarted = true
	p := s.newPeer(old.identity)
	p.at, p.hosting, p.hasFolder, p.voter = at, true, true, old.voter
	cfg := s.hostConfig
	cfg.Epoch, cfg.KeepSeats = uint64(p.run), true
	s.must(p.node.Host(cfg, r, p.clock()))
	p.collect()
	s.tally.resumes++
}

// isWrittenAtOnce is as in the recorder.
func isWrittenAtOnce(entry proto.Entry) bool {
	switch entry.(type) {
	case *proto.Accession, *proto.Enrolment:
		return true
	}
	return false
}

// giveWord has a person go on without a majority, if that is offered.
func (s *simulation) giveWord(p *peer) {
	p.handle(func() {
		status := p.node.Status(p.clock())
		switch {
		case status.CanTakeOver:
			s.history.wordsGiven++
			_ = p.node.TakeOver(p.clock()) // the offer may have just lapsed
		case status.NoMajority && status.Hosting:
			s.history.wordsGiven++
			p.node.Submit(proto.Command{Control: proto.Resume, Overrides: true}, p.clock())
		}
	})
}

// pulseWhileBusy speaks for a host during a long tick, as a session does. A frozen one is silent.
func (p *peer) pulseWhileBusy() {
	const beat = 300 * time.Millisecond
	until := p.busyTill
	for wait := beat; p.hosting && p.sim.now.Add(wait).Before(until); wait += beat {
		p.sim.after(wait, func() {
			for _, l := range p.opened {
				if !l.closed && !l.dialled && !p.dead && p.busyTill.Equal(until) {
					l.SendDatagram(proto.Encode(&proto.Pulse{Busy: true, Stamp: p.node.Stamp(p.clock())}))
				}
			}
		})
	}
}

// callWanted dials those that a node looks for.
func (p *peer) callWanted() {
	p.listens = p.listens || p.hosting || p.node.WantsCallers()
	for _, contact := range p.node.Wanted(p.clock()) {
		p.connect(contact.Key, func() *peer { return p.sim.process(contact.Key) })
	}
}

// process is the one that runs with a key, or nil.
func (s *simulation) process(key proto.Key) *peer {
	for _, p := range slices.Backward(s.peers) {
		if p.key() == key && p.live() {
			return p
		}
	}
	return nil
}

func (p *peer) position() proto.Position {
	if r := p.node.Replica(); r != nil {
		return r.State.Position()
	}
	return proto.Position{}
}

// takeInSuccession is collect for one output.
func (p *peer) takeInSuccession(output replication.Output) {
	s := p.sim
	switch o := output.(type) {
	case replication.Told:
		s.demandCauseOfLoss(p, o.Event)
		p.noteFate(o.Event)
	case replication.Applied:
		s.demandOneHistory(p, o)
	case replication.ReplicaChanged:
		s.noteSnapshot(p, o)
	case replication.RoleChanged:
		p.hosting = o.Hosting
		if o.Hosting {
			s.host, p.tickCost = p, 0
		}
		s.ambush(p)
	case replication.HandedOver:
		if o.Err == nil {
			s.tally.handovers++
		}
	}
}
