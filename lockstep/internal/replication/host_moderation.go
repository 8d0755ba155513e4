package replication

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// What a host's own user may do about who is in, and where they sit.

const (
	kicked      = "kicked by the host"
	seatChanged = "the host has changed its sender's seat"
)

// Kick drops a peer, and keeps its key out. The name may also be that of a player who has left.
func (n *Node) Kick(name string, now time.Time) error {
	return n.asHost(func(s *sequencer) error { return s.kick(name, now) })
}

// Unkick lets in again whoever was kicked under a name.
func (n *Node) Unkick(name string, now time.Time) error {
	return n.asHost(func(s *sequencer) error { return s.unkick(name, now) })
}

// Seat gives a connected peer the seat of a player who has left.
func (n *Node) Seat(name string, player int, now time.Time) error {
	return n.asHost(func(s *sequencer) error { return s.seat(name, player, now) })
}

// ExpectBot gives whoever proves a key the seat of the host's own bot of that number, which outlives the key.
func (n *Node) ExpectBot(number int, key proto.Key, now time.Time) error {
	return n.asHost(func(s *sequencer) error {
		s.standIns = slices.DeleteFunc(s.standIns, func(old proto.StandIn) bool { return old.For == BotKey(number) })
		if len(s.standIns) >= proto.MaxPeers {
			return fmt.Errorf("a session takes at most %d bots of its hosts' own", proto.MaxPeers)
		}
		s.standIns = append(s.standIns, proto.StandIn{Key: key, For: BotKey(number), Bot: true})
		if s.sworn.outlivesHost() {
			s.logCharter(s.State.Succession.Charter, now)
		}
		return nil
	})
}

func (n *Node) asHost(do func(*sequencer) error) error {
	s, hosting := n.role.(*sequencer)
	if !hosting {
		return ErrNotHost
	}
	if s.ending() {
		return errors.New("the session is ending")
	}
	return do(s)
}

// named finds a connected peer, or the host.
func (s *sequencer) named(name string) *peer {
	everyone := s.everyone()
	if i := slices.IndexFunc(everyone, func(p *peer) bool { return p.name == name }); i >= 0 {
		return everyone[i]
	}
	return nil
}

// keyOf finds the key of a connected peer, or else of a player who has left.
func (s *sequencer) keyOf(name string) (key proto.Key, known bool) {
	if p := s.named(name); p != nil {
		return p.key, true
	}
	for _, seat := range s.State.Seats {
		if seat.Name == name && seat.Key != noKey {
			return seat.Key, true
		}
	}
	return key, false
}

func (s *sequencer) kick(name string, now time.Time) error {
	key, known := s.keyOf(name)
	if !known {
		return fmt.Errorf("nobody here is named %q", name)
	}
	if key == s.self.key {
		return errors.New("the host cannot kick itself")
	}
	if err := s.ban(key, name, now); err != nil {
		return err
	}
	for _, p := range slices.Clone(s.peers) {
		if p.key == key { // it may both play and spectate
			s.drop(p, proto.Kicked, kicked, now)
		}
	}
	player := seatOf(&s.State, key)
	s.withdrawActsOf(player, kicked, now)
	if _, expected := s.expected[player]; expected && s.sworn.outlivesHost() {
		s.giveUpOn(player, kicked, now)
	}
	delete(s.heldFor, player)
	return nil
}

func (s *sequencer) ban(key proto.Key, name string, now time.Time) error {
	if isBanned(&s.State, key) {
		return nil
	}
	if len(s.State.Bans) >= proto.MaxBans {
		return fmt.Errorf("%d keys are kept out already: unkick one first", proto.MaxBans)
	}
	s.log(&proto.Ban{Key: key, Name: name}, now)
	return nil
}

func (s *sequencer) unkick(name string, now time.Time) error {
	var keys []proto.Key
	for _, ban := range s.State.Bans {
		if ban.Name == name {
			keys = append(keys, ban.Key)
		}
	}
	for _, seat := range s.State.Seats { // format 1 has no bans
		if seat.Kicked && seat.Name == name && !slices.Contains(keys, seat.Key) {
			keys = append(keys, seat.Key)
		}
	}
	if len(keys) == 0 {
		return fmt.Errorf("nobody named %q was kicked", name)
	}
	for _, key := range keys {
		s.log(&proto.Ban{Key: key, Name: name, Lifted: true}, now)
	}
	s.notice("%s may join again", name)
	return nil
}

func (s *sequencer) seat(name string, player int, now time.Time) error {
	p, seat := s.named(name), s.State.Seat(player)
	switch {
	case p == nil:
		return fmt.Errorf("nobody here is named %q", name)
	case seat == nil:
		return fmt.Errorf("there is no player %d: this session has had %d", player, len(s.State.Seats))
	case seat.Connected:
		return fmt.Errorf("player %d, %s, has not left", player, seat.Name)
	}
	move := &proto.Move{To: player, Name: p.name, Key: p.key, Run: p.run}
	if from := seatOf(&s.State, p.key); from != player && s.State.Seat(from) != nil {
		move.From = from
	}
	if err := s.refusalOfMove(p, move, now); err != nil {
		return err
	}
	if seat.Kicked { // the ban of format 1 is the seat's, and would go with it
		if err := s.ban(seat.Key, seat.Name, now); err != nil {
			return err
		}
	}
	s.logRefusals(p, now)
	for _, changing := range []int{move.From, move.To} { // so that nobody answers for what another has sent
		s.withdrawActsOf(changing, seatChanged, now)
	}
	s.log(move, now)
	if own := s.wishes[p.player]; own != nil {
		delete(s.wishes, p.player)
		s.wishes[player] = own
		s.logWish(p.player, now)
		s.logWish(player, now)
	}
	s.conduct.Move(p.player, player)
	delete(s.heldFor, player)
	p.player = player
	s.pace.stale = true
	return nil
}

func (s *sequencer) refusalOfMove(p *peer, move *proto.Move, now time.Time) error {
	if p.player == 0 && s.State.Seat(move.From) != nil && s.State.Seat(move.From).Connected {
		return fmt.Errorf("%s has the key of player %d, who is playing", p.name, move.From)
	}
	if text := s.noRoom(move.To, now); text != "" && (p.player == 0 || len(s.State.Waiting) >= maxWaitingWithJoins) {
		return errors.New(text)
	}
	var leaving []int
	if p.player != 0 {
		leaving = append(leaving, p.player)
	}
	if err := refusalOfJoin(s.Replica, move.To, p.name, leaving...); err != nil {
		return errors.New(unwelcome(err, s.World))
	}
	return nil
}
