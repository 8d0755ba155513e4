package proto_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

var (
	input   = proto.Input{Kind: proto.InputPress, Action: "go", X: 0.1, NoY: true, Data: "\x00é", Blob: true}
	tables  = []proto.TableHash{{Name: "t", Hash: 9}}
	term    = proto.Term{Number: 3, Fork: proto.Fork{Depth: 1, Run: 4}, Restarts: 2, Run: 6}
	contact = proto.Contact{Voter: proto.Voter{Key: proto.Key{5}, Run: 6}, Name: "ada", Addresses: proto.Addresses{Relayed: 9}}
	entries = []proto.Entry{
		&proto.Join{Player: 1, Name: "ada", Key: proto.Key{1}, Run: 7},
		&proto.Act{Player: 1, Input: input},
		&proto.Act{Player: 1, Input: proto.Input{Action: "tap", X: 40, Y: -0.5}},
		&proto.SetClock{Cause: proto.Step, Player: 1, By: "ada", Clock: proto.Clock{
			Speed: 0.1, Until: 5, Stops: true, PausedBy: "ada", Awaited: 2, Failure: "f",
		}},
		&proto.Refuse{Player: 1, Count: 3, Reason: "fast"},
		&proto.Withdraw{Places: []int{1}, Reason: "bad"},
		&proto.Leave{Player: 1, Kicked: true, Reason: "bye"},
		&proto.Tick{Hash: math.MaxUint64},
		&proto.Move{From: 0, To: 1, Name: "bob", Key: proto.Key{2}, Run: 8},
		&proto.Reload{File: "g.sql", Source: "-- @hz 5"},
		&proto.Upgrade{Hash: 9},
		&proto.Postpone{Player: 1},
		&proto.Ban{Key: proto.Key{1}, Name: "ada"},
		&proto.Charter{Session: 1, Passes: [][32]byte{{2}}, StandIns: []proto.StandIn{{Bot: true}}},
		&proto.Accession{Term: term, Host: contact},
		&proto.Enrolment{Voter: contact.Voter},
		&proto.Lineup{Successors: []proto.Contact{contact}},
		&proto.Announcement{Tick: 1, Name: "ada", Run: 6},
		&proto.Wish{Player: 1, Speed: 2},
		&proto.End{},
	}
	messages = []proto.Message{
		&proto.Hello{
			Version: proto.Version, Secret: proto.Secret{2}, Name: "n", Run: 1, Spectate: true,
			SQLite: "3", Game: 2, Epoch: 3, Index: 4, Term: term, Seated: proto.Position{Term: term, Index: 5},
		},
		&proto.Offer{Name: "a", Identity: "b", File: "c", Source: "d", Assets: "e"}, &proto.Accept{},
		&proto.Want{Index: 1, Sums: [][32]byte{{2}}},
		&proto.Addresses{Direct: []netip.AddrPort{netip.MustParseAddrPort("10.0.0.1:7"), netip.MustParseAddrPort("[fd00::1]:8")}, Relayed: 9},
		&proto.Welcome{Epoch: 1, Player: 2, Name: "n", Mark: 3}, &proto.Goodbye{Reason: proto.Full, Text: "t"},
		&proto.Welcome{Host: "h", Resumes: true, Lineage: &proto.Lineage{
			Session: 1, Term: term, Host: contact, Successors: []proto.Contact{contact}, Seated: proto.Position{Index: 2},
		}},
		&proto.Stance{
			Session: 1, Run: 2, Secret: proto.Secret{3}, Footing: proto.Hosting, Latest: term, Host: contact, Promised: 4,
			Position: proto.Position{Term: term, Index: 5}, Gives: true, Asks: true, HandsOver: true, Releases: true,
			Callers: 6, Reach: 7, Rank: 8, Backs: 9, VotedFor: 10, Stamp: 11, Echo: 12, Epoch: 13,
		},
		&proto.Whereabouts{Relayed: 1},
		&proto.Log{First: 1, Entries: []byte{7}},
		&proto.Commands{First: 1, List: []proto.Command{
			{Input: input}, {Control: proto.Step, Ticks: 3}, {Control: proto.Speed, Speed: 64}, {Control: proto.Pause},
			{Control: proto.Resume, Overrides: true},
		}},
		&proto.Report{Received: 1, Applied: 2, Tick: 3, Hash: 4, TickCost: 5, Loaded: 6, InStep: true, Echo: 7},
		&proto.PulsedLog{Log: proto.Log{First: 1, Entries: []byte{7}}, Pulse: proto.Pulse{Tick: 1, Mark: 2}},
		&proto.Pulse{Tick: 1, Mark: 2, ActualSpeed: 0.5, LimitedBy: "x", Busy: true, Stamp: 3, Safe: 4, Summons: true},
		&proto.Roster{Peers: []proto.Peer{{Name: "n", Player: 1, RoundTrip: 2, Loss: 0.25, Verified: 3, Behind: 4, Loading: true}}},
		&proto.Desync{Tick: 1, Failed: true, Tables: tables},
	}
)

func same(t *testing.T, got, want any, err error) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestEverythingSurvivesEncodingAndNoPrefixDoes(t *testing.T) {
	for _, e := range entries {
		data := proto.AppendEntry(nil, e)
		got, _, err := proto.ReadEntry(data)
		same(t, got, e, err)
		for cut := range data {
			_, _, err := proto.ReadEntry(data[:cut])
			testkit.Equal(t, "a cut entry is malformed", errors.Is(err, proto.ErrMalformed), true)
		}
	}
	for _, m := range messages {
		data := proto.Encode(m)
		got, err := proto.Decode(data)
		same(t, got, m, err)
		for cut := range data {
			_, err := proto.Decode(data[:cut])
			testkit.Equal(t, "a cut message is malformed", errors.Is(err, proto.ErrMalformed), true)
		}
	}
	transfer := &proto.Transfer{Purpose: proto.Evidence, State: []byte{1}, Tick: 2, Tables: tables, HostSuspected: true, World: []byte{3}}
	got, err := proto.DecodeTransfer(append(transfer.Head(), transfer.World...))
	same(t, got, transfer, err)
}

func TestTheHotPathIsCompact(t *testing.T) {
	testkit.Equal(t, "bytes of a tick", len(proto.AppendEntry(nil, &proto.Tick{Hash: 1})), 9)
	testkit.Equal(t, "bytes of a click", len(proto.AppendEntry(nil, entries[2])), 16)
}

func TestAHelloOfAnotherVersionStillTellsItsVersion(t *testing.T) {
	got, err := proto.Decode([]byte{0, 9, 'a', 'n', 'y'})
	same(t, got, &proto.Hello{Version: 9}, err)
}

func TestStateFollowsTheLog(t *testing.T) {
	var s proto.State
	for _, e := range entries[:7] {
		testkit.Must(t, s.Apply(e))
	}
	seat := s.Seat(1)
	testkit.Equal(t, "seat", fmt.Sprint(seat.Mark, seat.Refusals, seat.Connected), "6 [{4 6} {1 1}] false")
	testkit.Equal(t, "waiting", fmt.Sprint(len(s.Waiting), s.Waiting[1].Sequence), "3 2")
	decoded, err := proto.DecodeState(s.Encode())
	same(t, decoded, s, err)
	for _, misfit := range []proto.Entry{
		&proto.Act{Player: 2}, &proto.Join{Player: 3}, &proto.Leave{},
		&proto.Withdraw{Places: []int{1, 1}}, &proto.Withdraw{Places: []int{3}},
	} {
		testkit.ErrorHas(t, s.Apply(misfit), "does not fit")
	}
	same(t, s, decoded, nil)
	testkit.Must(t, s.Apply(&proto.Join{Player: 1, Run: 8}))
	testkit.Equal(t, "mark of a new run", s.Seat(1).Mark, 0)
}

func TestPostponedInputsWaitForOneMoreTick(t *testing.T) {
	var s proto.State
	log := []proto.Entry{&proto.Join{Player: 1}, &proto.Join{Player: 2}, &proto.Act{Player: 1}, &proto.Act{Player: 2}, &proto.Act{Player: 1}}
	for _, e := range append(log, &proto.Postpone{Player: 1, From: 2}, &proto.Tick{}) {
		testkit.Must(t, s.Apply(e))
	}
	same(t, s.Waiting, []proto.Waiting{{Player: 1, Sequence: 1}, {Player: 1, Sequence: 2}}, nil)
	testkit.ErrorHas(t, s.Apply(&proto.Postpone{Player: 2}), "does not fit")
	testkit.Must(t, s.Apply(&proto.Tick{}))
	testkit.Equal(t, "waiting", len(s.Waiting), 0)
}

func TestAListLongerThanItsLimitIsAnError(t *testing.T) {
	commands := &proto.Commands{List: make([]proto.Command, proto.MaxCommands+1)}
	_, err := proto.EncodeChecked(commands)
	testkit.ErrorHas(t, err, "a list of 4097 items, where 4096 are allowed")
	_, err = proto.Decode(proto.Encode(commands))
	testkit.ErrorHas(t, err, "over its limit")
	// An entry has no end of its own, so its extra items would have been read as the rest of the log.
	_, _, err = proto.ReadEntry(proto.AppendEntry(nil, &proto.Withdraw{Places: make([]int, proto.MaxWaiting+1)}))
	testkit.ErrorHas(t, err, "over its limit")
}

func FuzzMessage(f *testing.F) {
	for _, m := range messages {
		f.Add(proto.Encode(m))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = proto.DecodeTransfer(data)
		if m, err := proto.Decode(data); err == nil {
			again, err := proto.Decode(proto.Encode(m))
			same(t, again, m, err)
		}
	})
}

func FuzzLog(f *testing.F) {
	start := proto.State{Clock: proto.Clock{Speed: 1}}
	var log []byte
	for _, e := range entries {
		log = proto.AppendEntry(log, e)
	}
	f.Add(start.Encode(), log)
	f.Fuzz(func(t *testing.T, state, log []byte) {
		s, err := proto.DecodeState(state)
		for err == nil && len(log) > 0 {
			var e proto.Entry
			e, log, err = proto.ReadEntry(log)
			if err == nil {
				err = s.Apply(e)
			}
			if again, decodeErr := proto.DecodeState(s.Encode()); decodeErr != nil || !bytes.Equal(again.Encode(), s.Encode()) {
				t.Fatalf("the state does not survive a snapshot: %v", decodeErr)
			}
		}
	})
}

func ExampleState_Apply() {
	log := proto.AppendEntry(proto.AppendEntry(nil, &proto.Join{Player: 1, Name: "ada"}), &proto.Tick{Hash: 0xabc})
	var state proto.State
	for len(log) > 0 {
		entry, rest, err := proto.ReadEntry(log)
		if err != nil || state.Apply(entry) != nil {
			return
		}
		log = rest
	}
	fmt.Printf("tick %d, hash %x, player %s\n", state.Tick, state.Hash, state.Seat(1).Name)
	// Output: tick 1, hash abc, player ada
}
