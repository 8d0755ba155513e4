package replication

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/proto"
)

// seatOf is the player that a key is, or would become.
func (s *Sequencer) seatOf(key proto.Key) int {
	if i := slices.IndexFunc(s.State.Seats, func(seat proto.Seat) bool { return seat.Key == key }); i >= 0 {
		return i + 1
	}
	return len(s.State.Seats) + 1
}

// noRoom says why a player, or with 0 a spectator, cannot come in.
func (s *Sequencer) noRoom(player int, now time.Time) string {
	if player == 0 {
		spectators := 0
		for _, p := range s.peers {
			if p.player == 0 {
				spectators++
			}
		}
		if spectators >= maxSpectators {
			return fmt.Sprintf("the session is full: it takes %d spectators", maxSpectators)
		}
		return ""
	}
	taken := 0
	for i, seat := range s.State.Seats {
		if i+1 != player && (seat.Connected || now.Before(s.heldFor[i+1])) {
			taken++
		}
	}
	if taken >= s.host.MaxPlayers {
		return fmt.Sprintf("the session is full: its limit of players is %d, but there may be room to spectate", s.host.MaxPlayers)
	}
	if player > proto.MaxSeats || len(s.State.Waiting) >= proto.MaxWaiting-2*proto.MaxPeers {
		return "the session is full: it has seen too many joins"
	}
	return ""
}

// freeName makes a wished name safe to show and unlike any other.
func (s *Sequencer) freeName(wish string, p *peer) string {
	const suffixBytes = 8
	wish = strings.TrimSpace(safetext.Cut(safetext.Text(wish), proto.MaxNameBytes-suffixBytes))
	taken := map[string]bool{s.self.name: p != s.self}
	for i, seat := range s.State.Seats {
		if i+1 == p.player {
			wish = cmp.Or(wish, seat.Name)
		} else {
			taken[seat.Name] = true
		}
	}
	for _, other := range s.peers {
		taken[other.name] = true
	}
	if p.player != 0 {
		wish = cmp.Or(wish, fmt.Sprint("player", p.player))
	}
	wish = cmp.Or(wish, "spectator")
	name := wish
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", wish, n)
	}
	return name
}
