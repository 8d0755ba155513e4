package proto

// What the log says of who hosts, and of who may host next.

import (
	"cmp"
	"slices"
	"time"
)

// Succession is the part of a [State] that lets a session outlive its host. It is zero in one that does not.
type Succession struct {
	Charter Charter
	Term    Term
	Host    Contact
	// Past holds where the latest terms before this one ended, oldest first.
	Past []TermEnd
	// Announced is the last host that the users were told of.
	Announced Announcement
	Voters    []Voter
	// Successors are the voters that may be chosen, the best first.
	Successors []Contact
	Wishes     []Wish
}

// Term is one host's part of a log. No two hosts have the same.
type Term struct {
	// Number rises with each election.
	Number int64
	Fork   Fork
	// Restarts rises when the host goes on from its state folder.
	Restarts int64
	// Run is the host's.
	Run uint64
}

// Fork names a line of terms, within which votes count. It is zero until a person goes on without a majority.
type Fork struct {
	// Depth counts the times that one has, and Run is the host's after the last of them.
	Depth int64
	Run   uint64
}

// Compare is above 0 if t is the later.
func (t Term) Compare(u Term) int {
	return cmp.Or(
		cmp.Compare(t.Number, u.Number),
		cmp.Compare(t.Fork.Depth, u.Fork.Depth),
		cmp.Compare(t.Fork.Run, u.Fork.Run),
		cmp.Compare(t.Restarts, u.Restarts),
		cmp.Compare(t.Run, u.Run),
	)
}

// Position is the end of a log: the number of its entries, and the term that they have led to.
type Position struct {
	Term  Term
	Index int64
}

// Compare is above 0 if p is that of the longer log.
func (p Position) Compare(q Position) int {
	return cmp.Or(p.Term.Compare(q.Term), cmp.Compare(p.Index, q.Index))
}

// TermEnd is the last position of a term, and the last tick that ran in it.
type TermEnd struct {
	Position
	Tick int64
}

// Voter is one run of a peer. A peer that starts anew has forgotten its votes, so it is another voter.
type Voter struct {
	Key Key
	Run uint64
}

// Contact says how to find a voter.
type Contact struct {
	Voter
	Name      string
	Addresses Addresses
}

// Charter is the entry that states all that a host enforces, and so its successors too.
type Charter struct {
	// Session is random, and not 0. It stays through every change of host.
	Session uint64
	// Passes prove the secrets of the latest hosts' invites, without giving those away.
	Passes [][32]byte
	// Open and OpenToLAN say who needs no invite. Listed means that the session is announced on the local network.
	Open, OpenToLAN, Listed bool
	PauseWhenEmpty, Fair    bool
	MaxPlayers              int
	// Policy has the values of lockstep.Control.
	Policy   uint8
	LastTick int64
	// These three are as in world.Limits.
	TickSteps, WorldBytes int64
	TickTime              time.Duration
	StandIns              []StandIn
}

// StandIn gives whoever proves Key the seat of another: that of a host's own bot, or of a host without a key file.
type StandIn struct {
	Key, For Key
	Bot      bool
}

// Accession is the first entry of a term.
type Accession struct {
	Term Term
	Host Contact
}

// Announcement is the entry that tells of a new host, once the session could bear to lose that too.
type Announcement struct {
	// Tick is the last that ran before it took over.
	Tick int64
	Name string
	Run  uint64
}

// Enrolment is the entry that adds a voter or, if Struck, removes one.
type Enrolment struct {
	Voter  Voter
	Struck bool
}

// Lineup is the entry that says where the host is, and who comes after it.
type Lineup struct {
	Host       Addresses
	Successors []Contact
}

// Wish is the entry that says what one player wants of the clock, where the slowest wish wins. An empty one withdraws it.
type Wish struct {
	Player int
	// Speed is 0 for none.
	Speed  float64
	Paused bool
}

// Position is where the log that built the state ends.
func (s *State) Position() Position { return Position{Term: s.Succession.Term, Index: s.Index} }

// Passed reports whether the log that built the state went through a position, as far as it remembers.
func (s *State) Passed(p Position) bool {
	end, known := s.EndOf(p.Term)
	return known && p.Index <= end.Index
}

// EndOf is how far the log got in a term.
func (s *State) EndOf(term Term) (end TermEnd, known bool) {
	if term == s.Succession.Term {
		return TermEnd{Position: s.Position(), Tick: s.Tick}, true
	}
	for _, end := range slices.Backward(s.Succession.Past) {
		if end.Term == term {
			return end, true
		}
	}
	return end, false
}

// change reports whether the entry fits. It replaces a list rather than change it, so copies of a state can share them.
func (s *Succession) change(entry Entry, state *State) bool {
	switch e := entry.(type) {
	case *Charter:
		s.Charter = *e
	case *Accession:
		s.accede(e, state)
	case *Announcement:
		s.Announced = *e
	case *Enrolment:
		return s.enrol(e)
	case *Lineup:
		s.Host.Addresses, s.Successors = e.Host, e.Successors
	case *Wish:
		if state.Seat(e.Player) == nil || len(s.Wishes) >= MaxPeers {
			return false
		}
		s.Wishes = without(s.Wishes, func(w Wish) bool { return w.Player == e.Player })
		if e.Speed > 0 || e.Paused {
			s.Wishes = append(s.Wishes, *e)
		}
	case *End:
		s.Voters, s.Successors = nil, nil // so that a host which goes on from here waits for nobody
	}
	return true
}

func (s *Succession) accede(e *Accession, state *State) {
	if s.Host.Run == 0 {
		s.Announced = Announcement{Tick: state.Tick, Name: e.Host.Name, Run: e.Host.Run} // the first host is no news
	} else {
		kept := s.Past[max(len(s.Past)+1-maxPastTerms, 0):]
		s.Past = append(slices.Clip(kept), TermEnd{Position: state.Position(), Tick: state.Tick})
	}
	s.Term, s.Host = e.Term, e.Host
	s.Successors = without(s.Successors, func(c Contact) bool { return c.Voter == e.Host.Voter })
}

func (s *Succession) enrol(e *Enrolment) bool {
	if !e.Struck && len(s.Voters) >= MaxPeers {
		return false
	}
	s.Voters = without(s.Voters, func(v Voter) bool { return v == e.Voter })
	if e.Struck {
		s.Successors = without(s.Successors, func(c Contact) bool { return c.Voter == e.Voter })
	} else {
		s.Voters = append(s.Voters, e.Voter)
	}
	return true
}

// without returns a new list, or nil.
func without[T any](list []T, match func(T) bool) []T {
	return append([]T(nil), slices.DeleteFunc(slices.Clone(list), match)...)
}
