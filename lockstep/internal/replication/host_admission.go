package replication

import (
	"crypto/subtle"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func (s *sequencer) opened(link Link, now time.Time) {
	if len(s.halfOpen) >= maxHalfOpen {
		// Evicting a stranger first means that those without an invite cannot crowd out those with one.
		i := slices.IndexFunc(s.halfOpen, func(p *peer) bool { return p.hello == nil })
		s.abandon(s.halfOpen[max(i, 0)])
	}
	s.links++
	p := &peer{link: link, openedAt: now, serial: s.links, proved: link.Key()}
	p.key, p.bot = seatKeyOf(s.standIns, p.proved)
	s.halfOpen = append(s.halfOpen, p)
	s.byLink[link] = p
}

// releaseCaller forgets a link that has said nothing yet, and leaves it open. It reports whether there was one.
func (s *sequencer) releaseCaller(link Link) bool {
	p := s.byLink[link]
	if p == nil || p.hello != nil {
		return false
	}
	delete(s.byLink, link)
	p.link = nil
	s.abandon(p)
	return true
}

// greet leads a client through hello, offer and acceptance.
func (s *sequencer) greet(p *peer, message proto.Message, now time.Time) error {
	hello, isHello := message.(*proto.Hello)
	_, isAccept := message.(*proto.Accept)
	switch {
	case isHello && p.hello == nil:
		if reason, text := s.vet(p, hello); text != "" {
			s.drop(p, reason, text, now)
			return nil
		}
		p.hello, p.accepted = hello, hello.Game == s.digest
		if !p.accepted {
			p.link.Send(s.offer)
		}
	case isAccept && p.hello != nil:
		p.accepted = true
	default:
		return fmt.Errorf("a %T before joining", message)
	}
	s.admit(p, now)
	return nil
}

// vet says why a client cannot come in, or gives no text.
func (s *sequencer) vet(p *peer, hello *proto.Hello) (proto.Reason, string) {
	key := p.key
	open := s.host.Open || s.host.OpenToLAN && p.link.Nearby() || s.cameByAnotherHost(p, hello)
	switch {
	case hello.Version != proto.Version:
		const text = "the host speaks protocol version %d and this client version %d: update the older one"
		return proto.OtherVersion, fmt.Sprintf(text, proto.Version, hello.Version)
	case !open && hello.Secret == proto.Secret{}:
		return proto.NoInvite, "this session needs an invite: ask the host for its tickbase:// link"
	case !open && subtle.ConstantTimeCompare(hello.Secret[:], s.cfg.Secret[:]) != 1:
		return proto.WrongInvite, "the invite is wrong: copy it again, whole"
	}
	seat := s.State.Seat(seatOf(&s.State, key))
	hadSeat := !hello.Spectate && hello.Epoch == s.State.Epoch && s.State.Passed(hello.Seated) // else its join was undone
	switch {
	case isBanned(&s.State, key) || seat != nil && seat.Kicked:
		return proto.Kicked, kicked
	case key == noKey || hello.Run == 0 || isAnothersRun(&s.State, hello.Run, key):
		return proto.Malformed, "it broke the protocol: its key or its run is not its own"
	case hadSeat && seat == nil:
		return proto.Replaced, "the host has given this seat to another player"
	case hadSeat && hello.Run != seat.Run:
		return proto.Replaced, tookOver // its sequence numbers are forgotten, so its inputs could run twice
	case p.proved == s.cfg.Key:
		return proto.Replaced, "this is the host's own key: use another name or key file"
	case hello.SQLite != world.SQLiteVersion():
		const text = "the host has SQLite version %s and this client %s: build both from the same modules"
		return proto.OtherGame, fmt.Sprintf(text, world.SQLiteVersion(), hello.SQLite)
	}
	return 0, ""
}

// cameByAnotherHost reports whether a peer is in the session already, or has the invite of any of its hosts.
func (s *sequencer) cameByAnotherHost(p *peer, hello *proto.Hello) bool {
	return s.sworn.outlivesHost() && (passes(&s.State.Succession.Charter, hello.Secret) || isSeated(&s.State, p.key, hello.Run))
}

// admit lets in a client that has accepted the game, unless it must wait for a snapshot.
func (s *sequencer) admit(newcomer *peer, now time.Time) {
	hello := newcomer.hello
	if !newcomer.accepted {
		return
	}
	// A client that is in step, and whose part of the log is still kept, needs no snapshot.
	resumes := hello.InStep && hello.Epoch == s.State.Epoch && hello.Index >= s.journal.Start() &&
		s.State.Passed(proto.Position{Term: hello.Term, Index: hello.Index})
	player := seatOf(&s.State, newcomer.key)
	if seat := s.State.Seat(player); !hello.Spectate || seat != nil && seat.Run == hello.Run { // a spectator may have been given a seat
		newcomer.player = player
	}
	if reason, text := s.vet(newcomer, hello); text != "" { // it may have been kicked since its hello
		s.drop(newcomer, reason, text, now)
		return
	}
	if old := s.holder(newcomer); old != nil && old.serial > newcomer.serial {
		s.abandon(newcomer) // a hello that was long on its way must not displace a newer connection
		return
	}
	if text := s.noRoom(newcomer.player, now); text != "" {
		s.drop(newcomer, proto.Full, text, now)
		return
	}
	if s.ending() && !resumes {
		s.drop(newcomer, proto.Over, "the session has ended", now)
		return
	}
	if !resumes && !s.hasRoomToLoad() {
		return
	}
	newcomer.run, newcomer.name = hello.Run, freeName(&s.State, hello.Name, newcomer, s.everyone())
	leavesFirst, err := s.planJoin(newcomer, now)
	if err != nil {
		s.notice("%s could not join: %v", newcomer.name, err)
		s.drop(newcomer, proto.Unwelcome, unwelcome(err, s.World), now)
		return
	}
	p := s.place(newcomer, now)
	if leavesFirst {
		s.log(&proto.Leave{Player: p.player, Reason: startedAnew}, now)
	}
	s.welcome(p, hello, resumes, now)
}

const startedAnew = "it has started anew"

// planJoin says why the game would not let a peer in. If its seat still counts as there, the game may have to see
// it leave first: after a restart of the host, or where the game cannot take a join on top of a join.
func (s *sequencer) planJoin(p *peer, now time.Time) (leavesFirst bool, err error) {
	if !s.mustJoin(p) {
		return false, nil
	}
	if err := s.conduct.RefusalOfJoin(p.player, now); err != nil {
		return false, err
	}
	_, expected := s.expected[p.player]
	if !expected {
		err = refusalOfJoin(s.Replica, p.player, p.name)
		if seat := s.State.Seat(p.player); err == nil || seat == nil || !seat.Connected {
			return false, err
		}
	}
	return true, refusalOfJoin(s.Replica, p.player, p.name, p.player)
}

// welcome gives a peer what it needs to follow, and logs its join unless its seat never noticed that it was away.
func (s *sequencer) welcome(p *peer, hello *proto.Hello, resumes bool, now time.Time) {
	welcome := &proto.Welcome{Epoch: s.State.Epoch, Player: p.player, Name: p.name, Host: s.self.name, Resumes: resumes, Lineage: s.lineage(p)}
	seat := s.State.Seat(p.player)
	if seat != nil && seat.Run == p.run {
		welcome.Mark = seat.Mark
	}
	p.link.Admit()
	p.link.Send(welcome)
	p.cursor = hello.Index
	if !resumes {
		s.sendSnapshot(p, now)
	}
	p.report.Received, p.report.Loaded = p.cursor, 0
	if s.mustJoin(p) {
		s.logJoin(p, now)
	} else if _, expected := s.expected[p.player]; expected {
		delete(s.expected, p.player)
		if s.host.KeepSeats { // after a change of host, it was never away
			s.notice("%s is back", p.name)
		}
	}
	s.recountLobby()
	s.stream(p)
	s.rounds.rosterAt = earliest(s.rounds.rosterAt, now.Add(s.rosterGap(rosterAfterJoinPerPeer)))
	p.link.Send(&proto.Roster{Peers: s.roster(now)})
	if s.sworn.outlivesHost() {
		p.link.Send(new(s.pulse(now))) // its echo renews the lease
	}
}

// mustJoin reports whether a peer has a seat that does not know it is there.
func (s *sequencer) mustJoin(p *peer) bool {
	seat := s.State.Seat(p.player)
	return p.player != 0 && (seat == nil || !seat.Connected || seat.Run != p.run)
}

func (s *sequencer) logJoin(p *peer, now time.Time) {
	s.log(&proto.Join{Player: p.player, Name: p.name, Key: p.key, Run: p.run}, now)
	delete(s.heldFor, p.player)
	delete(s.expected, p.player)
}

const tookOver = "another client with the same key took over"

// holder is the peer that a newcomer would replace. A key may both play and spectate.
func (s *sequencer) holder(newcomer *peer) *peer {
	for _, p := range s.peers {
		if p.key == newcomer.key && p.player == newcomer.player {
			return p
		}
	}
	return nil
}

// place makes a newcomer the one peer of its key. A client that only lost its link goes on as it was.
func (s *sequencer) place(newcomer *peer, now time.Time) *peer {
	link, hello := newcomer.link, newcomer.hello
	s.halfOpen = slices.DeleteFunc(s.halfOpen, func(other *peer) bool { return other == newcomer })
	p := newcomer
	if old := s.holder(newcomer); old != nil {
		s.logRefusals(old, now)
		s.closeDispute(old, nil, now)
		if old.run == hello.Run {
			s.unlink(old, nil)
			p = old
		} else {
			s.unlink(old, &proto.Goodbye{Reason: proto.Replaced, Text: tookOver})
			p.allowance = old.allowance
		}
		s.peers = slices.DeleteFunc(s.peers, func(other *peer) bool { return other == old })
	} else {
		p.allowance = quota.NewAllowance(s.State.Tick, now)
	}
	if p == newcomer {
		p.report = proto.Report{Applied: hello.Index, Tick: s.State.Tick}
	}
	p.serial = newcomer.serial
	p.link, p.loss = link, lossMeter{}
	p.heardAt, p.progressAt = now, now
	p.admitted = true
	s.peers = append(s.peers, p)
	s.byLink[link] = p
	return p
}
