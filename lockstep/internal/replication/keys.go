package replication

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/proto"
)

// Who a key is, as the log has it.

// noKey is that of a seat whose player has moved to another.
var noKey proto.Key

// KeylessHostKey is that of the seat of a host which was given no key file.
func KeylessHostKey() proto.Key { return standInKey("the host") }

// BotKey is that of the seat of a host's own bot.
func BotKey(number int) proto.Key { return standInKey(fmt.Sprint("bot ", number)) }

// standInKey marks a seat that goes to whoever hosts, or to one of its bots. Nobody can prove to have such a key.
func standInKey(owner string) proto.Key { return sha256.Sum256([]byte("tickbase seat of " + owner)) }

// seatKeyOf is the key by which the log knows the seat of whoever proves a key.
func seatKeyOf(standIns []proto.StandIn, proved proto.Key) (key proto.Key, bot bool) {
	if i := slices.IndexFunc(standIns, func(s proto.StandIn) bool { return s.Key == proved }); i >= 0 {
		return standIns[i].For, standIns[i].Bot
	}
	return proved, false
}

// seatOf is the player that a key is, or would become.
func seatOf(state *proto.State, key proto.Key) int {
	if i := slices.IndexFunc(state.Seats, func(seat proto.Seat) bool { return seat.Key == key }); i >= 0 {
		return i + 1
	}
	return len(state.Seats) + 1
}

// isAnothersRun reports whether a run is taken. A peer knows its own inputs and its seat by it, and anyone can read it in the log.
func isAnothersRun(state *proto.State, run uint64, key proto.Key) bool {
	return slices.ContainsFunc(state.Seats, func(seat proto.Seat) bool { return seat.Run == run && seat.Key != key })
}

// isSeated reports whether the log has a run in the seat of a key.
func isSeated(state *proto.State, key proto.Key, run uint64) bool {
	seat := state.Seat(seatOf(state, key))
	return seat != nil && seat.Connected && seat.Run == run
}

// isNamed reports whether the log has a peer as a voter, or as a player who is there. Nobody else has a say in who hosts.
func isNamed(state *proto.State, who proto.Voter) bool {
	key, _ := seatKeyOf(state.Succession.Charter.StandIns, who.Key)
	return slices.Contains(state.Succession.Voters, who) || isSeated(state, key, who.Run)
}

// isBanned takes the key of a seat.
func isBanned(state *proto.State, key proto.Key) bool {
	return slices.ContainsFunc(state.Bans, func(ban proto.Ban) bool { return ban.Key == key })
}

// isKeptOut reports whether whoever proves a key was kicked.
func isKeptOut(state *proto.State, proved proto.Key) bool {
	key, _ := seatKeyOf(state.Succession.Charter.StandIns, proved)
	return isBanned(state, key)
}
