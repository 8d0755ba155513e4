package proto

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/proto/internal/wire"
)

// State is all that the log has built besides the world.
type State struct {
	// Epoch is random for each start or resumption of a session.
	Epoch uint64
	// Index is the number of entries applied.
	Index int64
	Tick  int64
	Hash  uint64
	Clock Clock
	// Seats holds player n at n-1.
	Seats []Seat
	// Waiting are the inputs of the next tick, in order.
	Waiting []Waiting
	// Bans are those in force.
	Bans []Ban
	// Reloads counts the entries that have changed the game.
	Reloads    int64
	Succession Succession
}

// Seat is one player's place.
type Seat struct {
	Name              string
	Key               Key
	Run               uint64
	Connected, Kicked bool
	// Mark is the sequence number of the player's last command in the log. A new Run counts from 0 again.
	Mark int64
	// Refusals are the latest commands that had no effect, for a client that skipped that part of the log.
	Refusals []Span
}

// Span is the sequence numbers from First to Last.
type Span struct {
	First, Last int64
}

// Waiting is an input in the log whose tick has not run.
type Waiting struct {
	Player   int
	Run      uint64
	Sequence int64
	Input    Input
	// Postponed means that the next tick runs without it.
	Postponed bool
}

// Paused reports whether no more ticks are to run.
func (s *State) Paused() bool { return s.Clock.NoMajority || s.Clock.Stops && s.Tick >= s.Clock.Until }

// Seat returns a player's seat, or nil.
func (s *State) Seat(player int) *Seat {
	if player < 1 || player > len(s.Seats) {
		return nil
	}
	return &s.Seats[player-1]
}

// Apply follows one entry. After an error the state is unchanged.
func (s *State) Apply(entry Entry) error {
	if !s.change(entry) {
		return fmt.Errorf("%w: entry %d, a %T, does not fit the session", ErrMalformed, s.Index, entry)
	}
	s.Index++
	return nil
}

// change reports whether the entry fits.
func (s *State) change(entry Entry) bool {
	switch e := entry.(type) {
	case *Tick:
		s.Tick, s.Hash = s.Tick+1, e.Hash
		s.Waiting = slices.DeleteFunc(s.Waiting, func(w Waiting) bool { return !w.Postponed })
		for place := range s.Waiting {
			s.Waiting[place].Postponed = false
		}
	case *Act:
		seat := s.Seat(e.Player)
		if seat == nil || len(s.Waiting) >= MaxWaiting {
			return false
		}
		seat.Mark++
		s.Waiting = append(s.Waiting, Waiting{Player: e.Player, Run: seat.Run, Sequence: seat.Mark, Input: e.Input})
	case *Join:
		return s.join(e)
	case *Leave:
		seat := s.Seat(e.Player)
		if seat == nil || len(s.Waiting) >= MaxWaiting {
			return false
		}
		seat.Connected, seat.Kicked = false, e.Kicked
		s.Waiting = append(s.Waiting, Waiting{Player: e.Player, Input: Input{Kind: InputLeave}})
	case *SetClock:
		if seat := s.Seat(e.Player); seat != nil {
			seat.Mark++
		}
		s.Clock = e.Clock
	case *Refuse:
		seat := s.Seat(e.Player)
		if seat == nil || e.Count > maxCount-seat.Mark {
			return false
		}
		seat.refuse(Span{First: seat.Mark + 1, Last: seat.Mark + e.Count})
		seat.Mark += e.Count
	case *Withdraw:
		return s.withdraw(e.Places)
	case *Postpone:
		return s.postpone(e)
	case *Ban:
		return s.ban(e)
	case *Move:
		return s.move(e)
	case *Reload:
		s.Reloads++
		s.Clock.Failure = "" // it may have been an assertion's
	case *Upgrade:
		s.Reloads++
		s.Hash, s.Clock.Failure = e.Hash, "" // the host has tried the next tick
	default:
		return s.Succession.change(entry, s)
	}
	return true
}

func (s *State) join(e *Join) bool {
	if e.Player < 1 || e.Player > min(len(s.Seats)+1, MaxSeats) || len(s.Waiting) >= MaxWaiting {
		return false
	}
	if e.Player > len(s.Seats) {
		s.Seats = append(s.Seats, Seat{})
	}
	seat := s.Seat(e.Player)
	if seat.Run != e.Run {
		*seat = Seat{Run: e.Run}
	}
	seat.Name, seat.Key, seat.Connected = e.Name, e.Key, true
	s.Waiting = append(s.Waiting, Waiting{Player: e.Player, Input: Input{Kind: InputJoin, Data: e.Name}})
	return true
}

func (s *State) move(e *Move) bool {
	from, to := s.Seat(e.From), s.Seat(e.To)
	if to == nil || to.Connected || from == to || from == nil && e.From != 0 || len(s.Waiting)+2 > MaxWaiting {
		return false
	}
	*to = Seat{Name: e.Name, Key: e.Key, Run: e.Run, Connected: true}
	if from != nil {
		if from.Run == e.Run {
			to.Mark, to.Refusals = from.Mark, from.Refusals
		}
		if from.Connected {
			s.Waiting = append(s.Waiting, Waiting{Player: e.From, Input: Input{Kind: InputLeave}})
		}
		*from = Seat{Name: from.Name}
	}
	s.Waiting = append(s.Waiting, Waiting{Player: e.To, Input: Input{Kind: InputJoin, Data: e.Name}})
	return true
}

func (s *State) ban(e *Ban) bool {
	s.Bans = slices.DeleteFunc(s.Bans, func(other Ban) bool { return other.Key == e.Key })
	if !e.Lifted {
		if len(s.Bans) >= MaxBans {
			return false
		}
		s.Bans = append(s.Bans, *e)
		return true
	}
	for i := range s.Seats {
		if s.Seats[i].Key == e.Key {
			s.Seats[i].Kicked = false
		}
	}
	return true
}

func (s *State) postpone(e *Postpone) bool {
	if e.From < 0 || e.From >= len(s.Waiting) || s.Waiting[e.From].Player != e.Player {
		return false
	}
	for place := e.From; place < len(s.Waiting); place++ {
		if s.Waiting[place].Player == e.Player {
			s.Waiting[place].Postponed = true
		}
	}
	return true
}

func (s *State) withdraw(places []int) bool {
	for i, place := range places {
		if place < 0 || place >= len(s.Waiting) || i > 0 && place <= places[i-1] {
			return false
		}
	}
	kept := s.Waiting[:0]
	for place, w := range s.Waiting {
		if len(places) == 0 || places[0] != place {
			kept = append(kept, w)
			continue
		}
		places = places[1:]
		if seat := s.Seat(w.Player); seat.Run == w.Run {
			seat.refuse(Span{First: w.Sequence, Last: w.Sequence})
		}
	}
	s.Waiting = kept
	return true
}

func (s *Seat) refuse(span Span) {
	if n := len(s.Refusals); n > 0 && s.Refusals[n-1].Last+1 == span.First {
		s.Refusals[n-1].Last = span.Last
		return
	}
	s.Refusals = append(slices.Delete(s.Refusals, 0, max(len(s.Refusals)+1-maxRefusals, 0)), span)
}

func (s *State) code(c *wire.Coder) {
	c.Word(&s.Epoch)
	wire.Number(c, &s.Index, maxCount)
	wire.Number(c, &s.Tick, maxCount)
	c.Word(&s.Hash)
	s.Clock.code(c)
	wire.List(c, &s.Seats, MaxSeats, (*Seat).code)
	wire.List(c, &s.Waiting, MaxWaiting, func(w *Waiting, c *wire.Coder) {
		wire.Number(c, &w.Player, MaxSeats)
		c.Require(s.Seat(w.Player) != nil, "an input has no player")
		c.Word(&w.Run)
		wire.Number(c, &w.Sequence, maxCount)
		w.Input.code(c, InputLeave)
	})
	if c.Reading() && len(c.Data()) == 0 {
		return // format 1 ends here, and released tools read it with DecodeState
	}
	for place := range s.Waiting {
		c.Flags(&s.Waiting[place].Postponed)
	}
	wire.List(c, &s.Bans, MaxBans, (*Ban).code)
	wire.Number(c, &s.Reloads, maxCount)
	s.Succession.code(c, s)
}

func (s *Seat) code(c *wire.Coder) {
	wire.Bytes(c, &s.Name, MaxNameBytes)
	c.Fixed(s.Key[:])
	c.Word(&s.Run)
	c.Flags(&s.Connected, &s.Kicked)
	wire.Number(c, &s.Mark, maxCount)
	wire.List(c, &s.Refusals, maxRefusals, func(span *Span, c *wire.Coder) {
		wire.Number(c, &span.First, maxCount)
		wire.Number(c, &span.Last, maxCount)
	})
}

// Encode returns the state's bytes, as they go to a joiner.
func (s *State) Encode() []byte {
	c := wire.Writer(nil)
	s.code(c)
	return c.Data()
}

// DecodeState reads what [State.Encode] wrote. For a recording, use package stored, which knows every format.
func DecodeState(data []byte) (State, error) {
	var s State
	c := wire.Reader(data)
	s.code(c)
	return s, c.End()
}
