package record_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/record"
)

// inPieces has ticks 0 to 40 in pieces of ten, and a snapshot at 20.
func inPieces(t *testing.T) *session {
	s := started(t)
	s.play(10)
	s.recorder.Snapshot(s.host.Checkpoint(), true)
	for range 2 {
		s.play(10)
		s.flush()
	}
	s.recorder.Close()
	return s
}

func TestAResumePassesOverDamageAndSaysSo(t *testing.T) {
	for change, want := range map[string]struct {
		tick int64
		says string
	}{
		"UPDATE part SET bytes = x'00' || substr(bytes, 2) WHERE id = 2": {40, "fails its checksum"},
		"DELETE FROM part WHERE id = 2":                                  {40, "is missing"},
		"UPDATE snapshot SET state = x'00' WHERE id = 2":                 {40, "going on from tick 40"},
		"UPDATE snapshot SET first_part = 1":                             {40, "does not have its recorded hash"},
		"UPDATE log SET entries = x'07' WHERE last_tick = 40":            {30, "going on from tick 30, the last that is whole, of 40"},
		"DELETE FROM log WHERE last_tick = 30":                           {20, "a part of the log is missing"},
	} {
		t.Run(change, func(t *testing.T) {
			s := inPieces(t)
			s.change(change)
			testkit.Has(t, s.resumesAt(want.tick), s.path, "damaged", want.says)
		})
	}
}

func TestCheckingFindsADamagedSnapshotThatAReplayNeverReads(t *testing.T) {
	s := inPieces(t)
	s.change("UPDATE part SET checksum = 0 WHERE id = 2")
	_, err := s.replay(game)
	testkit.Must(t, err)
	testkit.ErrorHas(t, s.open().CheckSnapshots(), "damaged", "at tick 20")
}

func TestAResumeWithNoWholeSnapshotFails(t *testing.T) {
	s := inPieces(t)
	s.change("UPDATE part SET checksum = 0")
	_, err := s.resume(nil)
	testkit.ErrorHas(t, err, "damaged")
	testkit.Equal(t, "is unreadable", errors.Is(err, record.ErrUnreadable), true)
}

func TestAResumeAtATickGetsThatTickOrNone(t *testing.T) {
	s := inPieces(t)
	s.change("UPDATE part SET checksum = 0 WHERE id = 2; UPDATE log SET checksum = 0 WHERE last_tick = 40")
	for _, tick := range []int64{0, 7, 20, 25, 30} {
		resumed, err := s.resume(&tick)
		testkit.Must(t, err)
		testkit.Equal(t, "the hash", resumed.State.Hash, s.hashes[tick])
	}
	_, err := s.resume(new(int64(31)))
	testkit.ErrorHas(t, err, "fails its checksum")
	_, err = s.resume(new(int64(41)))
	testkit.ErrorHas(t, err, "has no tick 41: it goes from tick 0 to tick 40")
}

func TestAFileThatIsCutShortResumesFromWhatIsLeft(t *testing.T) {
	s := started(t)
	for range 10 {
		s.play(100)
		s.flush()
	}
	s.recorder.Close()
	info, err := os.Stat(s.path)
	testkit.Must(t, err)
	testkit.Must(t, os.Truncate(s.path, info.Size()-5000))
	resumed, err := s.resume(nil)
	testkit.Must(t, err)
	if tick := resumed.State.Tick; tick < 500 || tick >= 1010 || resumed.State.Hash != s.hashes[tick] {
		t.Fatalf("resumed at tick %d", tick)
	}
	testkit.Has(t, resumed.Damage, "cut short")
}

func TestAFlippedBitNeverResumesAWrongWorld(t *testing.T) {
	s := inPieces(t)
	whole, err := os.ReadFile(s.path)
	testkit.Must(t, err)
	random, passedOver := rand.New(rand.NewPCG(1, 1)), 0
	for flips := 0; flips < 150; {
		at, bit := random.IntN(len(whole)), byte(1)<<random.IntN(8)
		if whole[at] == 0 { // mostly free space
			continue
		}
		flips++
		whole[at] ^= bit
		testkit.Must(t, os.WriteFile(s.path, whole, 0o600))
		whole[at] ^= bit
		resumed, err := s.resume(nil)
		if err != nil {
			continue
		}
		testkit.Equal(t, "the hash", resumed.State.Hash, s.hashes[resumed.State.Tick])
		if resumed.Damage != "" {
			passedOver++
		}
	}
	testkit.Equal(t, "any damage was passed over", passedOver > 0, true)
}

func TestAFileThatIsCutAnywhereResumesOrSaysThatNoSnapshotIsLeft(t *testing.T) {
	const pageBytes = 4096
	s := started(t)
	for range 10 {
		s.play(100)
		s.flush()
	}
	s.recorder.Close()
	snapshotEnds := int64(s.count("sqlite_schema")+1) * pageBytes // a page for each table, and a small world needs no other
	info, err := os.Stat(s.path)
	testkit.Must(t, err)
	for size := info.Size() - pageBytes; size > 0; size -= pageBytes {
		testkit.Must(t, os.Truncate(s.path, size))
		resumed, err := s.resume(nil)
		if size < snapshotEnds {
			testkit.ErrorHas(t, err, "cut short", "no whole snapshot is left")
			continue
		}
		testkit.Must(t, err)
		testkit.Equal(t, "the hash", resumed.State.Hash, s.hashes[resumed.State.Tick])
	}
}
