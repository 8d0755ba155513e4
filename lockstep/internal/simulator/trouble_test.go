package simulator_test

import (
	"strings"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// trouble does one random thing. Half of the seeds plant corruptions, two thirds kill the host, and three quarters reload.
func (s *simulation) trouble() {
	slot := s.random.IntN(maxClients)
	client := s.clients[slot]
	if client == nil || !client.live() {
		s.launch(slot).drift = pick(s, 0, 0.01, -0.01)
		return
	}
	anyone := pick(s, client, client, client, s.host)
	switch roll := s.random.IntN(100); {
	case roll < 4 && s.seed%4 != 1:
		s.reload(func(e *edition) { *pick(s, &e.version, &e.rule, &e.look, &e.picture)++ })
	case roll < 45:
		s.play(anyone)
	case roll < 59:
		control := pick(s, proto.Pause, proto.Resume, proto.Resume, proto.Step, proto.Speed)
		anyone.control(proto.Command{Control: control, Ticks: 3, Speed: pick(s, 0.1, 1, 1, 4, 64)})
	case roll < 70:
		s.changeWeather(client)
	case roll < 76:
		s.partition(client)
	case roll < 80:
		s.freeze(anyone)
	case roll < 85:
		s.cutLink(client)
	case roll < 88:
		client.setTickCost(pick(s, 0, 5*time.Millisecond, 300*time.Millisecond))
	case roll < 91:
		client.excuses.quit = true
		client.handle(func() { client.node.Quit(client.clock()) })
		s.after(500*time.Millisecond, func() { s.giveSeat(client.node.Player()) })
	case roll < 94:
		client.dead = true
	case roll < 96 && s.seed%2 == 0:
		s.corrupt(client)
	case roll >= 97 && s.seed%3 != 0 && s.history == nil:
		s.killHost()
	}
}

func (s *simulation) play(p *peer) {
	for range pick(s, 1, 1, 1, 3, 60) {
		data := pick(s, "", "", "", "", "", "", badData, strings.Repeat("long", 400))
		switch roll := s.random.IntN(200); {
		case roll < 146:
			p.tap(data)
		case roll < 166:
			p.press(data)
		case roll < 186:
			p.release()
		case roll < 199:
			p.springTrap(pick(s, trap, wreck))
		case s.history == nil || s.seed%8 == 0: // these take most of a run's time
			p.labour(pick(s, heavy, heavy, endless), pick(s, true, false))
		}
	}
}

// giveSeat offers a seat to any client. The host refuses unless its player has left, and the client is there.
func (s *simulation) giveSeat(player int) {
	host, name := s.host, identity{number: s.random.IntN(maxClients+1) - 1}.name()
	host.handle(func() {
		if host == s.host {
			s.seating = true
			if r := host.node.Replica(); r.State.Seat(player) != nil && !r.State.Seat(player).Connected && s.history != nil {
				s.unseated[r.State.Seat(player).Run] = true
			}
			_ = host.node.Seat(name, player, host.clock())
			host.collect()
			s.seating = false
		}
	})
}

func (p *peer) setTickCost(cost time.Duration) {
	if p.tickCost > 0 {
		p.excuses.slowUntil = p.sim.now
	}
	p.tickCost = cost
}

func (s *simulation) changeWeather(p *peer) {
	if p.weather.stormy() {
		p.excuses.cutOff(s.now)
	}
	*p.weather = weather{
		delay:  between(s.random, 0, 200*time.Millisecond),
		jitter: pick(s, 0, 150*time.Millisecond),
		loss:   pick(s, 0, 0.05, 0.4),
		twice:  pick(s, 0, 0.3),
	}
}

func (s *simulation) partition(p *peer) {
	span := between(s.random, 0, 15*time.Second)
	p.weather.partitioned = true
	p.excuses.cutOff(s.now.Add(span))
	s.after(span, func() { p.weather.partitioned = false })
}

func (s *simulation) freeze(p *peer) {
	p.busyTill = s.now.Add(between(s.random, 0, pick(s, time.Second, time.Second, 14*time.Second)))
	p.excuses.cutOff(p.busyTill)
}

// cutLink ends a connection at one end, which the other may never hear of.
func (s *simulation) cutLink(p *peer) {
	if p.link != nil {
		end := pick(s, p.link, p.link.other)
		end.owner.handle(end.lose)
	}
}

// corrupt changes a client's world so that its next tick gives another hash, or fails.
func (s *simulation) corrupt(p *peer) {
	p.handle(func() {
		if r := p.node.Replica(); r != nil && !p.hosting {
			p.excuses.corruptedTicks = append(p.excuses.corruptedTicks, r.State.Tick+1)
			s.must(r.World.Exec(background, pick(s, "UPDATE spare SET n = n + 1", "DROP TABLE IF EXISTS seen")))
		}
	})
}

func (s *simulation) killHost() {
	if s.host.dead {
		return
	}
	s.host.dead = true
	lostEntries := pick(s, 0, 3, 40)
	s.after(between(s.random, 0, 8*time.Second), func() {
		s.hostConfig.Paused, s.hostConfig.KeepSeats = pick(s, true, false), pick(s, true, false)
		s.resumeHost(lostEntries)
	})
}

// heal mends the network, lets everyone catch up, and ends the session.
func (s *simulation) heal() (survivors []*peer) {
	s.healed = true
	for _, p := range s.peers {
		if p.weather.stormy() {
			p.excuses.cutOff(s.now)
		}
		*p.weather = weather{delay: 10 * time.Millisecond}
		p.setTickCost(0)
	}
	for s.host.dead {
		s.runFor(time.Second)
	}
	s.host.control(proto.Command{Control: proto.Speed, Speed: 1})
	s.runFor(35 * time.Second)
	return s.finish()
}

// finish lifts any pause, lets the last inputs run, and ends the session.
func (s *simulation) finish() (survivors []*peer) {
	for range 2 { // under the slowest policy, each must withdraw its pause
		for _, p := range s.live() {
			p.control(proto.Command{Control: proto.Resume})
		}
		s.runFor(2 * time.Second)
	}
	s.runFor(5 * time.Second)
	for waited := 0; len(s.host.node.Replica().State.Waiting) > 0 && waited < 600; waited++ { // for inputs that were postponed
		s.runFor(time.Second)
	}
	survivors = s.live()
	s.host.handle(func() { s.must(s.host.node.End(s.host.clock())) })
	s.runFor(5 * time.Second)
	return survivors
}
