package replication

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// noKey is that of a seat whose player has moved to another.
var noKey proto.Key

// isAnothersRun reports whether a run is taken. A peer knows its own inputs and its seat by it, and anyone can read it in the log.
func isAnothersRun(state *proto.State, run uint64, key proto.Key) bool {
	return slices.ContainsFunc(state.Seats, func(seat proto.Seat) bool { return seat.Run == run && seat.Key != key })
}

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
	if player > proto.MaxSeats {
		const text = `the session has given out all its %d seats: spectate, and the host can give you an empty one with "seat"`
		return fmt.Sprintf(text, proto.MaxSeats)
	}
	if len(s.State.Waiting) >= maxWaitingWithJoins {
		return "the session is full until its next tick, for which too many joins wait"
	}
	return ""
}

// freeName makes the name that a peer asks for safe to show, and unlike that of any other seat or peer.
func freeName(state *proto.State, asked string, p *peer, others []*peer) string {
	const suffixBytes = 8
	asked = strings.TrimSpace(safetext.Cut(safetext.Text(asked), proto.MaxNameBytes-suffixBytes))
	if seat := state.Seat(p.player); seat != nil {
		asked = cmp.Or(asked, seat.Name)
	}
	if p.player != 0 {
		asked = cmp.Or(asked, fmt.Sprint("player", p.player))
	}
	asked = cmp.Or(asked, "spectator")
	taken := map[string]bool{}
	for i, seat := range state.Seats {
		if i+1 != p.player && seat.Key != noKey && strings.HasPrefix(seat.Name, asked) {
			taken[seat.Name] = true
		}
	}
	for _, other := range others {
		if replaced := other.key == p.key && other.player == p.player; !replaced {
			taken[other.name] = true
		}
	}
	name := asked
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", asked, n)
	}
	return name
}

// heldSeats counts those that take room though their peers are not here.
func (s *sequencer) heldSeats(now time.Time) int {
	count := len(s.expected)
	for player, until := range s.heldFor {
		if now.Before(until) && !s.State.Seat(player).Connected {
			count++
		}
	}
	return count
}

// everyone is the admitted peers and the host.
func (s *sequencer) everyone() []*peer { return append(slices.Clone(s.peers), s.self) }

// refusalOfJoin says why the game would fail the tick of a join, if some players leave before it.
func refusalOfJoin(r *replica.Replica, player int, name string, leaving ...int) error {
	waiting := slices.Clone(r.Inputs())
	for _, leaver := range leaving {
		waiting = append(waiting, world.Input{Kind: world.Leave, Player: leaver})
	}
	return triage.Refusal(context.Background(), r.World, waiting, world.Input{Kind: world.Join, Player: player, Data: name})
}

// leavingAtStart lists the players of an earlier epoch that the game sees leave as a host starts.
func leavingAtStart(state *proto.State, host HostConfig, own int) (players []int) {
	for i, seat := range state.Seats {
		if seat.Connected && (!host.KeepSeats || i+1 == own) {
			players = append(players, i+1)
		}
	}
	return players
}

// ownPeer is the host as a peer, with the seat and the name that it will have.
func ownPeer(cfg Config, host HostConfig, r *replica.Replica, now time.Time) (*peer, error) {
	state := &r.State
	self := &peer{key: cfg.Key, proved: cfg.Key, name: hostName, run: cfg.Run, allowance: newAllowance(state.Tick, now)}
	seat := state.Seat(seatOf(state, self.key))
	if cfg.Spectate && (seat == nil || seat.Run != cfg.Run) {
		return self, nil
	}
	if host.Keyless && seat == nil {
		self.key = KeylessHostKey()
	}
	self.player = seatOf(state, self.key)
	if self.player > proto.MaxSeats {
		return nil, fmt.Errorf("the session has given out all its %d seats: host it without one", proto.MaxSeats)
	}
	self.name = freeName(state, cfg.Name, self, nil)
	if err := refusalOfJoin(r, self.player, self.name, leavingAtStart(state, host, self.player)...); err != nil {
		return nil, fmt.Errorf("%w: %s", ErrRefused, unwelcome(err))
	}
	return self, nil
}

// expectPlayers gives the others who count as there some time to reach a host that has just begun.
func (s *sequencer) expectPlayers(now time.Time) {
	for i, seat := range s.State.Seats {
		if seat.Connected && i+1 != s.player {
			s.expected[i+1] = now.Add(dropAfter)
		}
	}
}

// watchExpected logs the leave of each player of an earlier epoch or term that has not returned in time.
func (s *sequencer) watchExpected(now time.Time) {
	reason := "it did not return after the change of host"
	if s.host.KeepSeats {
		reason = "it did not return after the host restarted"
	}
	for _, player := range slices.Sorted(maps.Keys(s.expected)) {
		if now.After(s.expected[player]) {
			s.giveUpOn(player, reason, now)
		}
	}
	maps.DeleteFunc(s.heldFor, func(_ int, until time.Time) bool { return now.After(until) })
}

func (s *sequencer) giveUpOn(player int, reason string, now time.Time) {
	delete(s.expected, player)
	s.heldFor[player] = now.Add(seatHeld)
	s.log(&proto.Leave{Player: player, Reason: reason}, now)
	s.dropWish(player, now)
}
