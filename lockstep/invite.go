package lockstep

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

// issueInvite makes the invite of the moment the session's.
func (s *Session) issueInvite() event.Listening {
	invite := s.ways.invite.With(s.ways.mapped).String()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.invite = invite
	return event.Listening{Addr: s.opts.Conn.LocalAddr().String(), Invite: invite}
}

// issueFirstInvite puts it before all other events, where scripts look for it.
func (s *Session) issueFirstInvite() {
	s.unpublished = slices.Insert(s.unpublished, 0, queuedEvent{event: s.issueInvite()})
}

func (s *Session) withdrawInvite() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.invite = ""
}

func (s *Session) renewInvite() {
	before := s.Invite()
	if before == "" {
		return
	}
	if listening := s.issueInvite(); listening.Invite != before {
		s.notice("the host has a new address, so players on other networks need the new invite")
		s.emit(listening)
	}
}

// Invite is what others pass to [Join]; empty unless this peer hosts and listens. Whoever has it can get in.
// It changes if a router or a relay gives the host a new address, and an [event.Listening] then says so.
func (s *Session) Invite() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.invite
}

// SetPublicAddr is [Options.PublicAddr] for a host that learns its address late. If the invite changes, an [event.Listening] says so.
func (s *Session) SetPublicAddr(ctx context.Context, addr string) error {
	return s.call(ctx, func(time.Time) error {
		if s.Invite() == "" {
			return errors.New("a public address is for a host that listens")
		}
		if err := s.moveTo(addr); err != nil {
			return err
		}
		s.noteWhereabouts()
		s.renewInvite()
		return nil
	})
}

func (s *Session) moveTo(addr string) error {
	w := &s.ways
	if err := w.invite.MoveTo(addr, s.opts.Conn.LocalAddr()); err != nil {
		return err
	}
	w.public, _ = netip.ParseAddrPort(w.invite.Addr)
	return nil
}
