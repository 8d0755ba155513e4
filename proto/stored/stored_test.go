package stored_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
)

var (
	long   = proto.Input{Kind: proto.InputPress, Action: "go", X: 0.1, NoY: true, Data: "\x00é", Blob: true}
	short  = proto.Input{Action: "tap", NoX: true, Y: -0.5}
	paused = proto.Clock{Speed: 0.1, Until: 300, Stops: true, PausedBy: "ada", Awaited: 2, Failure: "f"}

	// Between them, these samples set every field of format 1.
	entries = []proto.Entry{
		&proto.Tick{Hash: 0x0102030405060708},
		&proto.Act{Player: 1, Input: long},
		&proto.Act{Player: 200, Input: short},
		&proto.Join{Player: 1, Name: "ada", Key: proto.Key{1, 31: 2}, Run: 7},
		&proto.Leave{Player: 1, Kicked: true, Reason: "bye"},
		&proto.SetClock{Cause: proto.Lobby, Player: 1, By: "bob", Clock: paused},
		&proto.Refuse{Player: 1, Count: 3, Reason: "fast"},
		&proto.Withdraw{Places: []int{1, 130}, Reason: "bad"},
		&proto.End{},
	}
	state = proto.State{
		Epoch: 1, Index: 2, Tick: 3, Hash: 4, Clock: paused,
		Seats: []proto.Seat{
			{Name: "ada", Key: proto.Key{5}, Run: 6, Connected: true, Mark: 7, Refusals: []proto.Span{{First: 1, Last: 2}}},
			{Kicked: true},
		},
		Waiting: []proto.Waiting{
			{Player: 1, Run: 6, Sequence: 7, Input: long},
			{Player: 1, Input: short},
			{Player: 2, Input: proto.Input{Kind: proto.InputLeave}},
		},
	}
)

// These add what format 2 has. Its bytes are pinned by them, so a later format needs samples of its own.
var (
	ban     = proto.Ban{Key: proto.Key{3}, Name: "eve"}
	term    = proto.Term{Number: 3, Fork: proto.Fork{Depth: 1, Run: 4}, Restarts: 2, Run: 6}
	contact = proto.Contact{Voter: proto.Voter{Key: proto.Key{5}, Run: 6}, Name: "ada", Addresses: proto.Addresses{
		Direct: []netip.AddrPort{netip.MustParseAddrPort("10.0.0.1:7"), netip.MustParseAddrPort("[fd00::1]:8")}, Relayed: 9,
	}}
	charter = proto.Charter{
		Session: 1, Passes: [][32]byte{{2}}, Open: true, OpenToLAN: true, Listed: true, PauseWhenEmpty: true, Fair: true,
		MaxPlayers: 3, Policy: 2, LastTick: 4, TickSteps: 5, WorldBytes: 6, TickTime: 7,
		StandIns: []proto.StandIn{{Key: proto.Key{8}, For: proto.Key{9}, Bot: true}},
	}
	wish       = proto.Wish{Player: 1, Speed: 4, Paused: true}
	announced  = proto.Announcement{Tick: 2, Name: "ada", Run: 6}
	succession = proto.Succession{
		Charter: charter, Term: term, Host: contact, Announced: announced, Wishes: []proto.Wish{wish},
		Past:   []proto.TermEnd{{Position: proto.Position{Term: term, Index: 4}, Tick: 2}},
		Voters: []proto.Voter{contact.Voter}, Successors: []proto.Contact{contact},
	}
	entries2 = append(slices.Clone(entries),
		&proto.SetClock{Clock: proto.Clock{Speed: 1, Stops: true, Empty: true}},
		&proto.Postpone{Player: 70000, From: 3},
		&proto.Ban{Key: proto.Key{3}, Name: "eve", Lifted: true},
		&proto.Move{From: 2, To: 1, Name: "bob", Key: proto.Key{4}, Run: 8},
		&proto.Reload{File: "g.sql", Source: "-- @hz 5"},
		&proto.Upgrade{Hash: 9},
		&proto.SetClock{Cause: proto.Majority, Clock: proto.Clock{Speed: 1, NoMajority: true}},
		&charter, &announced, &wish,
		&proto.Accession{Term: term, Host: contact},
		&proto.Enrolment{Voter: contact.Voter, Struck: true},
		&proto.Lineup{Host: contact.Addresses, Successors: []proto.Contact{contact}},
		// No two flags of a byte are alike in all samples, so their order shows.
		&proto.Charter{Open: true, Listed: true}, &proto.Charter{OpenToLAN: true, Listed: true}, &proto.Charter{PauseWhenEmpty: true},
		&proto.Act{Player: 1, Input: proto.Input{Kind: proto.InputPoint, X: 1, Y: 2, Data: "text"}},
	)
	state2 = proto.State{
		Epoch: 1, Index: 2, Tick: 3, Hash: 4, Clock: paused, Seats: state.Seats, Bans: []proto.Ban{ban}, Reloads: 5,
		Waiting: append(slices.Clone(state.Waiting), proto.Waiting{Player: 1, Input: short, Postponed: true}), Succession: succession,
	}
)

// The first release wrote these bytes for the samples. They are never made again.
const (
	entries1 = "0008070605040302010101011a02676f9a9999999999b93f0300c3a901c801000503746170000000bf020103616461010000000000000000" +
		"000000000000000000000000000000000000000000000207000000000000000301010362796504060103626f629a9999999999b93f01ac02" +
		"03616461020166050103046661737406020182010362616407"
	state1 = "0100000000000000020304000000000000009a9999999999b93f01ac02036164610201660203616461050000000000000000000000000000" +
		"0000000000000000000000000000000000060000000000000001070101020000000000000000000000000000000000000000000000000000" +
		"0000000000000000000000000000000200000301060000000000000007011a02676f9a9999999999b93f0300c3a901000000000000000000" +
		"000503746170000000bf020000000000000000000504000000000000000000"
)

// These are format 2's bytes for its samples, and are never made again either.
const (
	logBytes2 = "0008070605040302010101011a02676f9a9999999999b93f0300c3a901c801000503746170000000bf020103616461010000000000000000" +
		"000000000000000000000000000000000000000000000207000000000000000301010362796504060103626f629a9999999999b93f01ac02" +
		"0361646102016605010304666173740602018201036261640704000000000000000000f03f030000000008f0a20403090300000000000000" +
		"00000000000000000000000000000000000000000000000003657665010a020103626f620400000000000000000000000000000000000000" +
		"00000000000000000000000008000000000000000b05672e73716c082d2d2040687a20350c090000000000000004070000000000000000f0" +
		"3f04000000000d01000000000000000102000000000000000000000000000000000000000000000000000000000000001f03020405060701" +
		"0800000000000000000000000000000000000000000000000000000000000000090000000000000000000000000000000000000000000000" +
		"0000000000000000010f0203616461060000000000000012010000000000001040010e030102040000000000000006000000000000000500" +
		"0000000000000000000000000000000000000000000000000000000000000600000000000000036164610200000000000000000000ffff0a" +
		"00000107fd000000000000000000000000000001080910050000000000000000000000000000000000000000000000000000000000000006" +
		"0000000000000001110200000000000000000000ffff0a00000107fd00000000000000000000000000000108090105000000000000000000" +
		"000000000000000000000000000000000000000000000600000000000000036164610200000000000000000000ffff0a00000107fd000000" +
		"00000000000000000000000108090d00000000000000000005000000000000000d00000000000000000006000000000000000d0000000000" +
		"0000000008000000000000000101030c000000803f000000400474657874"
	stateBytes2 = "0100000000000000020304000000000000009a9999999999b93f01ac02036164610201660203616461050000000000000000000000000000" +
		"0000000000000000000000000000000000060000000000000001070101020000000000000000000000000000000000000000000000000000" +
		"0000000000000000000000000000000200000401060000000000000007011a02676f9a9999999999b93f0300c3a901000000000000000000" +
		"000503746170000000bf02000000000000000000050400000000000000000001000000000000000000000503746170000000bf0000000101" +
		"0300000000000000000000000000000000000000000000000000000000000000036576650005010000000000000001020000000000000000" +
		"00000000000000000000000000000000000000000000001f0302040506070108000000000000000000000000000000000000000000000000" +
		"0000000000000009000000000000000000000000000000000000000000000000000000000000000103010204000000000000000600000000" +
		"0000000500000000000000000000000000000000000000000000000000000000000000060000000000000003616461020000000000000000" +
		"0000ffff0a00000107fd00000000000000000000000000000108090103010204000000000000000600000000000000040202036164610600" +
		"0000000000000105000000000000000000000000000000000000000000000000000000000000000600000000000000010500000000000000" +
		"0000000000000000000000000000000000000000000000000600000000000000036164610200000000000000000000ffff0a00000107fd00" +
		"000000000000000000000000000108090101000000000000104001"
)

func same[T any](t *testing.T, what string, got, want T, err error) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %.500s, %v; want %.500s", what, fmt.Sprint(got), err, fmt.Sprint(want))
	}
}

func unhex(t testing.TB, text string) []byte {
	data, err := hex.DecodeString(text)
	testkit.Must(t, err)
	return data
}

func readAll(data []byte, read func([]byte) (proto.Entry, []byte, error)) (all []proto.Entry, err error) {
	for len(data) > 0 && err == nil {
		var entry proto.Entry
		entry, data, err = read(data)
		all = append(all, entry)
	}
	return all, err
}

func TestFormat1KeepsItsBytes(t *testing.T) { keepsItsBytes(t, 1, entries, entries1, state, state1) }

func TestFormat2KeepsItsBytes(t *testing.T) {
	keepsItsBytes(t, 2, entries2, logBytes2, state2, stateBytes2)
}

func keepsItsBytes(t *testing.T, version int, log []proto.Entry, logHex string, sample proto.State, stateHex string) {
	format, known := stored.FormatOf(version)
	testkit.Equal(t, "known", known, true)
	read, err := readAll(unhex(t, logHex), format.ReadEntry)
	same(t, "entries", read, log, err)
	decoded, err := format.DecodeState(unhex(t, stateHex))
	same(t, "state", decoded, sample, err)

	var written []byte
	for _, entry := range log {
		written = format.AppendEntry(written, entry)
	}
	testkit.Equal(t, "entries written", hex.EncodeToString(written), logHex)
	testkit.Equal(t, "state written", hex.EncodeToString(format.EncodeState(&sample)), stateHex)
}

// A tool written against the first release reads recordings with the wire's functions.
func TestPackageProtoStillReadsFormat1(t *testing.T) {
	read, err := readAll(unhex(t, entries1), proto.ReadEntry)
	same(t, "entries", read, entries, err)
	decoded, err := proto.DecodeState(unhex(t, state1))
	same(t, "state", decoded, state, err)
}

func TestPackageProtoReadsTheLatestFormatToo(t *testing.T) {
	for _, entry := range entries2 {
		read, _, err := proto.ReadEntry(stored.Latest().AppendEntry(nil, entry))
		same(t, "an entry", read, entry, err)
	}
	decoded, err := proto.DecodeState(stored.Latest().EncodeState(&state2))
	same(t, "state", decoded, state2, err)
}

func TestOnlyTheReleasedVersionsAreKnown(t *testing.T) {
	for version := -1; version <= stored.Version+1; version++ {
		_, known := stored.FormatOf(version)
		testkit.Equal(t, "known", known, version >= 1 && version <= stored.Version)
	}
}

// noteFields notes each field within a value, and whether any sample has set it.
func noteFields(v reflect.Value, set map[string]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		noteFields(v.Elem(), set)
	case reflect.Slice:
		for i := range v.Len() {
			noteFields(v.Index(i), set)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[netip.AddrPort]() {
			return
		}
		for i := range v.NumField() {
			name := v.Type().Name() + "." + v.Type().Field(i).Name
			set[name] = set[name] || !v.Field(i).IsZero()
			noteFields(v.Field(i), set)
		}
	}
}

// This fails when proto gains a field or a kind of entry, until a new format stores it.
func TestTheLatestFormatStoresEveryFieldOfEveryEntry(t *testing.T) {
	format, set, sampled := stored.Latest(), map[string]bool{}, map[reflect.Type]bool{}
	for _, entry := range entries2 {
		noteFields(reflect.ValueOf(entry), set)
		sampled[reflect.TypeOf(entry)] = true
		read, _, err := format.ReadEntry(format.AppendEntry(nil, entry))
		same(t, "an entry", read, entry, err)
	}
	noteFields(reflect.ValueOf(state2), set)
	decoded, err := format.DecodeState(format.EncodeState(&state2))
	same(t, "state", decoded, state2, err)

	for field, isSet := range set {
		testkit.Equal(t, "a sample sets "+field, isSet, true)
	}
	for kind := range byte(128) {
		entry, _, _ := proto.ReadEntry([]byte{kind}) // cut short, but of the right type
		testkit.Equal(t, "there is a sample of "+reflect.TypeOf(entry).String(), sampled[reflect.TypeOf(entry)], true)
	}
}

// This fails when a limit rises, until a new format has room for it.
func TestTheLatestFormatHasRoomForAllThatTheWireCarries(t *testing.T) {
	testkit.Long(t)
	text := func(bytes int) string { return strings.Repeat("x", bytes) }
	largest := proto.State{
		Clock: proto.Clock{
			Speed: clock.MaxSpeed, Awaited: proto.MaxPeers,
			PausedBy: text(proto.MaxNameBytes), Failure: text(proto.MaxTextBytes),
		},
		Seats:   make([]proto.Seat, proto.MaxSeats),
		Waiting: make([]proto.Waiting, proto.MaxWaiting),
		Bans:    make([]proto.Ban, proto.MaxBans),
		Succession: proto.Succession{
			Charter: proto.Charter{
				MaxPlayers: proto.MaxPlayers, Passes: make([][32]byte, proto.MaxPasses), StandIns: make([]proto.StandIn, proto.MaxPeers),
			},
			Host:   proto.Contact{Addresses: proto.Addresses{Direct: slices.Repeat(contact.Addresses.Direct[:1], proto.MaxAddresses)}},
			Voters: make([]proto.Voter, proto.MaxPeers), Successors: make([]proto.Contact, proto.MaxSuccessors),
		},
	}
	for i := range largest.Waiting {
		largest.Waiting[i].Player = proto.MaxSeats
	}
	largest.Waiting[0].Input = proto.Input{Action: text(proto.MaxActionBytes), Data: text(proto.MaxDataBytes)}
	format := stored.Latest()
	decoded, err := format.DecodeState(format.EncodeState(&largest))
	testkit.Must(t, err)
	testkit.Equal(t, "the largest state survives", reflect.DeepEqual(decoded, largest), true)
	testkit.Equal(t, "room for a state", format.MaxStateBytes() >= proto.MaxStateBytes, true)
}

// Package proto does not export the limits of these lists, so this fills them as a session does.
func TestTheLatestFormatHasRoomForAllThatAStateRemembers(t *testing.T) {
	s := proto.State{Clock: paused}
	for player := 1; player <= 2*proto.MaxPeers; player++ {
		testkit.Must(t, s.Apply(&proto.Join{Player: player}))
		testkit.Must(t, s.Apply(&proto.Accession{Host: contact}))
		testkit.Must(t, s.Apply(&proto.Refuse{Player: 1, Count: 1}))
		testkit.Must(t, s.Apply(&proto.Act{Player: 1}))        // keeps two refusals apart
		_ = s.Apply(&proto.Wish{Player: player, Paused: true}) // fails once the list is full
	}
	decoded, err := stored.Latest().DecodeState(stored.Latest().EncodeState(&s))
	same(t, "state", decoded, s, err)
}

func TestAWishOfNoPlayerIsMalformed(t *testing.T) {
	forged := state2
	forged.Succession.Wishes = []proto.Wish{{Player: 99, Paused: true}}
	_, err := stored.Latest().DecodeState(stored.Latest().EncodeState(&forged))
	testkit.ErrorHas(t, err, "a wish has no player")
	_, err = proto.DecodeState(forged.Encode())
	testkit.ErrorHas(t, err, "a wish has no player")
}

func TestCutOrLengthenedBytesAreMalformed(t *testing.T) {
	format := stored.Latest()
	for _, entry := range entries2 {
		data := format.AppendEntry(nil, entry)
		for cut := range data {
			_, _, err := format.ReadEntry(data[:cut])
			testkit.Equal(t, "a cut entry is malformed", errors.Is(err, proto.ErrMalformed), true)
		}
	}
	data := format.EncodeState(&state2)
	for cut := range data {
		_, err := format.DecodeState(data[:cut])
		testkit.Equal(t, "a cut state is malformed", errors.Is(err, proto.ErrMalformed), true)
	}
	_, err := format.DecodeState(append(data, 0))
	testkit.ErrorHas(t, err, "bytes after the end")
	_, _, err = format.ReadEntry([]byte{100})
	testkit.Equal(t, "an unknown kind is malformed", errors.Is(err, proto.ErrMalformed), true)
}

func FuzzFormats(f *testing.F) {
	f.Add(1, unhex(f, state1), unhex(f, entries1))
	var log2 []byte
	for _, entry := range entries2 {
		log2 = stored.Latest().AppendEntry(log2, entry)
	}
	f.Add(2, stored.Latest().EncodeState(&state2), log2)
	f.Fuzz(func(t *testing.T, version int, stateBytes, log []byte) {
		format, known := stored.FormatOf(version)
		if !known {
			return
		}
		s, err := format.DecodeState(stateBytes)
		if err != nil {
			return
		}
		read, err := readAll(log, format.ReadEntry)
		if err != nil {
			return
		}
		for _, entry := range read {
			again, _, err := format.ReadEntry(format.AppendEntry(nil, entry))
			same(t, "an entry written again", again, entry, err)
			_ = s.Apply(entry) // a misfit leaves the state as it was
		}
		encoded := format.EncodeState(&s)
		again, err := format.DecodeState(encoded)
		same(t, "the state written again", format.EncodeState(&again), encoded, err)
	})
}
