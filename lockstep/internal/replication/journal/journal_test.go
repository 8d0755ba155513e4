package journal

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto"
)

// ofTicks starts at entry 100 and tick 10. Each tick has its own number for a hash.
func ofTicks(count int) *Journal {
	j := From(&proto.State{Index: 100, Tick: 10, Hash: 10})
	for i := range count {
		j.Add(&proto.Tick{Hash: uint64(11 + i)})
	}
	return &j
}

func TestAReadGivesWholeEntriesAndAtLeastOne(t *testing.T) {
	j := ofTicks(5)
	each := j.BytesFrom(104)
	for maxBytes, want := range map[int]int64{1: 102, 3*each - 1: 103, 3 * each: 104, 99 * each: 105} {
		log, end := j.Read(101, maxBytes)
		testkit.Equal(t, "the end", end, want)
		testkit.Equal(t, "the bytes", len(log.Entries), int(want-101)*each)
	}
}

func TestNobodyGoesOnFromBeforeAnUpgrade(t *testing.T) {
	j := ofTicks(2)
	testkit.Equal(t, "the start before", j.Start(), 100)
	j.Add(&proto.Upgrade{Hash: 77})
	j.Add(&proto.Tick{Hash: 13})
	testkit.Equal(t, "the start", j.Start(), 103)
	testkit.Equal(t, "the last tick of the old rules", j.UpgradedAt(), 12)
	hash, _ := j.HashAt(12)
	testkit.Equal(t, "its hash", hash, 77)
}

func TestATrimKeepsWhatAPeerNeedsAndTheLatest(t *testing.T) {
	j := ofTicks(3 * minEntries)
	j.Trim(100)
	testkit.Equal(t, "the first, while a peer needs all", j.First(), 100)
	j.Trim(j.End())
	testkit.Equal(t, "entries left", j.End()-j.First(), minEntries)
	oldest := int64(10 + 2*minEntries)
	hash, _ := j.HashAt(oldest)
	testkit.Equal(t, "the oldest hash", hash, uint64(oldest))
	_, known := j.HashAt(oldest - 1)
	testkit.Equal(t, "the one before is known", known, false)
}
