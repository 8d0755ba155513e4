package replication

import (
	"net/netip"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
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
	bot      bool // it is one of the host's own
	// inLobby is set once it has shown a sign of life since the last player arrived.
	inLobby bool

	// key is its seat's, and proved its link's. They differ for a stand-in.
	key, proved proto.Key
	name        string
	player      int // 0 for a spectator
	run         uint64

	// seenAt is where its packets last came from directly, and whereabouts what it says itself.
	seenAt          netip.AddrPort
	whereabouts     proto.Addresses
	toldWhereabouts bool

	allowance quota.Allowance
	refusing  proto.Refuse // commands refused and not yet logged
	delayed   []delayed    // commands that follow those

	cursor     int64 // the next entry for its stream
	owed       owed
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
	if reason != proto.Quit { // which is also that of a silent peer
		s.noteAbsence(p, dismissed)
	}
	p.admitted, p.delayed = false, nil
	s.closeDispute(p, nil, now)
	s.peers = slices.DeleteFunc(s.peers, func(other *peer) bool { return other == p })
	s.pace.stale = true
	if p.player != 0 {
		s.logRefusals(p, now)
		if reason == proto.Kicked || reason == proto.RanAway || reason == proto.Unwelcome || s.conduct.IsOverdrawn(p.player, now) {
			s.withdrawActsOf(p.player, text, now) // they must not go on costing the others
		}
		s.log(&proto.Leave{Player: p.player, Kicked: reason == proto.Kicked, Reason: text}, now)
		s.dropWish(p.player, now)
	} else if !s.ending() {
		s.notice("spectator %s left: %s", p.name, text)
	}
}

// peerOf is the client that has a seat, or nil.
func (s *sequencer) peerOf(player int) *peer {
	if i := slices.IndexFunc(s.peers, func(p *peer) bool { return p.player == player }); i >= 0 {
		return s.peers[i]
	}
	return nil
}
