package replication

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// peer is a client, as the host knows it. It outlives a lost link for a while.
type peer struct {
	link     Link
	openedAt time.Time
	// serial counts links in the order of their opening.
	serial   int64
	hello    *proto.Hello
	accepted bool // it has the game
	admitted bool

	key    proto.Key
	name   string
	player int // 0 for a spectator
	run    uint64

	allowance allowance
	refusing  proto.Refuse // commands refused and not yet logged

	cursor     int64 // the next entry for its stream
	report     proto.Report
	heardAt    time.Time
	progressAt time.Time
	loss       lossMeter

	// load is the snapshot that it was last sent.
	load        load
	catchUps    int
	steadySince time.Time

	dispute *dispute
	desyncs []time.Time
}

func (s *sequencer) abandon(p *peer) {
	s.unlink(p, nil)
	s.halfOpen = slices.DeleteFunc(s.halfOpen, func(other *peer) bool { return other == p })
}

func (s *sequencer) unlink(p *peer, goodbye *proto.Goodbye) {
	if p.link != nil {
		p.link.Close(goodbye)
		delete(s.byLink, p.link)
		p.link = nil
	}
}

// drop ends a peer's part in the session.
func (s *sequencer) drop(p *peer, reason proto.Reason, text string, now time.Time) {
	s.unlink(p, &proto.Goodbye{Reason: reason, Text: text})
	if !p.admitted {
		s.abandon(p)
		return
	}
	p.admitted = false
	s.closeDispute(p, nil, now)
	s.peers = slices.DeleteFunc(s.peers, func(other *peer) bool { return other == p })
	s.pace.stale = true
	if p.player != 0 {
		s.logRefusals(p, now)
		s.log(&proto.Leave{Player: p.player, Kicked: reason == proto.Kicked, Reason: text}, now)
		s.dropWish(p, now)
	} else if !s.ending() {
		s.notice("spectator %s left: %s", p.name, text)
	}
}

func (s *sequencer) kick(name string, now time.Time) error {
	i := slices.IndexFunc(s.peers, func(p *peer) bool { return p.name == name })
	if i < 0 && name == s.self.name {
		return errors.New("the host cannot kick itself")
	} else if i < 0 {
		return fmt.Errorf("nobody here is named %q", name)
	}
	p := s.peers[i]
	s.kicked[p.key] = true
	s.drop(p, proto.Kicked, "kicked by the host", now)
	return nil
}
