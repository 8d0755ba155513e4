package replication

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// What a host does with all that comes on a link, and with its end.

func (s *sequencer) receive(link Link, message proto.Message, reliable bool, now time.Time) {
	p := s.byLink[link]
	if p == nil {
		return
	}
	var err error
	if goodbye, ok := message.(*proto.Goodbye); ok {
		s.heardGoodbye(p, goodbye, now)
	} else if !p.admitted {
		err = s.greet(p, message, now)
	} else {
		p.heardAt = now
		switch m := message.(type) {
		case *proto.Commands:
			err = s.commands(p, m, reliable, now)
		case *proto.Report:
			err = s.heardReport(p, m, now)
		case *proto.Desync:
			err = s.heardDesync(p, m, now)
		case *proto.Want:
			s.heardWant(p, m, now)
		case *proto.Whereabouts:
			p.whereabouts, p.toldWhereabouts = proto.Addresses(*m), true
		default:
			err = fmt.Errorf("a %T out of place", m)
		}
	}
	if err != nil {
		s.drop(p, proto.Malformed, "it broke the protocol: "+err.Error(), now)
	}
}

func (s *sequencer) heardGoodbye(p *peer, goodbye *proto.Goodbye, now time.Time) {
	s.noteAbsence(p, departed)
	reason := "quit"
	switch goodbye.Reason {
	case proto.Desynced:
		reason = desyncedTooOften
		if p.dispute != nil {
			p.dispute.last = true // its testimony is still on the way
			return
		}
	case proto.OtherGame:
		if p.hello != nil {
			s.notice("a client could not join, since it has %s", goodbye.Text)
		}
	}
	s.unlink(p, nil)
	s.drop(p, proto.Quit, reason, now)
}

// lost lets a player keep its place for a while, since it may be back at once.
func (s *sequencer) lost(link Link, err error, now time.Time) {
	p := s.byLink[link]
	switch {
	case p == nil:
	case errors.Is(err, proto.ErrMalformed):
		s.drop(p, proto.Malformed, "it broke the protocol: "+err.Error(), now)
	case !p.admitted:
		s.abandon(p)
	case p.dispute != nil && p.dispute.last:
		s.drop(p, proto.Desynced, desyncedTooOften, now)
	default:
		s.unlink(p, nil)
		s.closeDispute(p, nil, now)
	}
}
