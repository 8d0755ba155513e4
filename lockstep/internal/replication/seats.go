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
func seatOf(state *proto.State, key proto.Key) int {
	if i := slices.IndexFunc(state.Seats, func(seat proto.Seat) bool { return seat.Key == key }); i >= 0 {
		return i + 1
	}
	return len(state.Seats) + 1
}

// noRoom says why a player, or with 0 a spectator, cannot come in.
func (s *sequencer) noRoom(player int, now time.Time) string {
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

// freeName makes the name that a peer asks for safe to show and unlike any other.
func (s *sequencer) freeName(asked string, p *peer) string {
	const suffixBytes = 8
	asked = strings.TrimSpace(safetext.Cut(safetext.Text(asked), proto.MaxNameBytes-suffixBytes))
	taken := map[string]bool{s.self.name: p != s.self}
	for i, seat := range s.State.Seats {
		if i+1 == p.player {
			asked = cmp.Or(asked, seat.Name)
		} else {
			taken[seat.Name] = true
		}
	}
	for _, other := range s.peers {
		taken[other.name] = true
	}
	if p.player != 0 {
		asked = cmp.Or(asked, fmt.Sprint("player", p.player))
	}
	asked = cmp.Or(asked, "spectator")
	name := asked
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", asked, n)
	}
	return name
}
