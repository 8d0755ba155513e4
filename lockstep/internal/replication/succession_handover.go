package replication

// A planned change of host. While play goes on, the host has everyone call the successors. Once all have reached one,
// it steps down with its vote for that one, and the others vote so at once. If the heir then fails, that is an
// election like any other, in which the old host is first in line.

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// handover is one that is under way.
type handover struct {
	// name is the heir's, or empty for the best.
	name  string
	since time.Time
	// heir is 0 until the host has stepped down.
	heir uint64
}

var errNoHeir = errors.New("no other player is here to take over")

// HandOver starts to make a player the host. Unless it fails at once, a [HandedOver] follows.
func (n *Node) HandOver(name string, now time.Time) error {
	return n.asHost(func(s *sequencer) error {
		if n.handover != nil {
			return errors.New("a handover is under way already")
		}
		if err := s.refusalOfHandover(name); err != nil {
			return err
		}
		n.handover = &handover{name: name, since: now}
		s.summon(name, now)
		return nil
	})
}

func (s *sequencer) refusalOfHandover(name string) error {
	p := s.named(name)
	switch {
	case !s.sworn.outlivesHost():
		return errNoSuccession
	case s.State.Clock.NoMajority:
		return errors.New("a host without its majority cannot hand over: resume first")
	case name == "" && !slices.ContainsFunc(s.peers, (*peer).mayVote):
		return errNoHeir
	case name == "":
		return nil
	case p == nil:
		return fmt.Errorf("nobody here is named %q", name)
	case p == s.self:
		return errHosting
	case !p.mayVote():
		return fmt.Errorf("%s cannot host: only a player can, and no spectator or bot of a host's own", name)
	}
	return nil
}

// leave is a host's quit in a session that outlives it.
func (n *Node) leave(s *sequencer, now time.Time) {
	s.takeAllDelayed(s.self, now)
	n.canvass.leaving = true
	if n.handover == nil && n.HandOver("", now) != nil {
		n.abandon(s, now)
	}
}

// abandon leaves with no heir. Any other voters can still choose one, or take over.
func (n *Node) abandon(s *sequencer, now time.Time) {
	if s.ending() || s.isLastPlayer() {
		s.quit(now)
		return
	}
	n.stepDown(s, now, func() {})
	n.role.quit(now)
}

// pollHandover reports whether the node has another role now.
func (n *Node) pollHandover(now time.Time) bool {
	h, l := n.handover, &n.local
	s, hosting := n.role.(*sequencer)
	announced := l.State.Succession.Announced
	switch {
	case l.done || hosting && s.ending():
		n.endHandover(errors.New("the session has ended"), now)
	case hosting && h.heir == 0:
		return n.seekHeir(s, now)
	case hosting:
		n.endHandover(fmt.Errorf("%s could not take over, so this peer goes on as the host", h.name), now)
	case announced.Run == h.heir:
		n.endHandover(nil, now)
	case announced.Run != l.cfg.Run:
		n.endHandover(fmt.Errorf("%s has become the host instead, and this peer its client", announced.Name), now)
	case now.Sub(h.since) > handOverWithin:
		n.endHandover(errors.New("this peer has stepped down, and has not found the new host yet"), now)
	}
	return false
}

func (n *Node) endHandover(err error, now time.Time) {
	n.handover = nil
	n.local.output = append(n.local.output, HandedOver{Err: err})
	s, hosting := n.role.(*sequencer)
	if hosting {
		s.summons = summons{}
	}
	if !n.canvass.leaving || n.local.done {
		return
	}
	if err != nil && !errors.Is(err, errNoHeir) {
		n.local.notice("the handover has failed: %v", err)
	}
	if hosting {
		n.abandon(s, now)
	} else {
		n.role.quit(now)
	}
}

// seekHeir waits for a successor that every voter has reached. A host that quits settles in the end for a majority.
func (n *Node) seekHeir(s *sequencer, now time.Time) (steppedDown bool) {
	h := n.handover
	waited, needed := now.Sub(h.since), s.countPresent(now)
	if waited > reachHeirWithin && n.canvass.leaving {
		needed = len(s.State.Succession.Voters)/2 + 1
	}
	best, rank, name := n.bestHeir(s, now)
	reached := 0
	if best != nil {
		reached = best.heard.Callers
	}
	isFirst := rank == 0 || h.name != ""
	switch {
	case reached >= needed && 2*reached > len(s.State.Succession.Voters) && s.votersAreSettled() && (isFirst || waited > awaitBestHeir):
		h.heir, h.name, h.since = best.heard.Run, name, now
		n.stepDown(s, now, func() {
			heir := candidate{run: h.heir, number: n.local.sworn.promised + 1}
			n.local.election.heir = heir
			n.canvass.castVote(n.role.(*follower), vote{candidate: heir, echo: best.heard.Stamp, handsOver: true}, now)
		})
		n.canvass.sendStances(now)
		return true
	case !slices.ContainsFunc(s.peers, (*peer).mayVote):
		n.endHandover(errNoHeir, now)
	case waited <= reachHeirWithin:
	case reached == 0 && h.name == "":
		n.endHandover(errors.New("no player answers and is in step, so this peer goes on as the host"), now)
	case reached == 0:
		n.endHandover(fmt.Errorf("%s does not answer or is not in step, so this peer goes on as the host", h.name), now)
	default:
		const text = "only %d of the %d voters can reach %s, so this peer goes on as the host; a relay lets all reach each other"
		n.endHandover(fmt.Errorf(text, reached, len(s.State.Succession.Voters), name), now)
	}
	return false
}

// bestHeir is the call to the successor that most voters have reached, or nil.
func (n *Node) bestHeir(s *sequencer, now time.Time) (best *call, rank int, name string) {
	for i, contact := range s.State.Succession.Successors {
		k := n.canvass.callTo(contact.Key)
		if k == nil || !k.counts(now) || now.Sub(k.heardAt) > silentAfter || k.heard.Run != contact.Run {
			continue
		}
		if asked := n.handover.name; (asked == "" || asked == contact.Name) && (best == nil || k.heard.Callers > best.heard.Callers) {
			best, rank, name = k, i, contact.Name
		}
	}
	return best, rank, name
}
