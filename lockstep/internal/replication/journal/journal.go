// Package journal keeps the recent log, encoded once for all peers, and the hash of each tick in it.
// A host sends from it. A client keeps one if it may have to host.
package journal

import (
	"slices"
	"sort"

	"github.com/tickbase/tickbase/proto"
)

// A journal keeps minEntries for peers that return, and more for one that is still behind, up to MaxEntries and MaxBytes.
const (
	minEntries = 1 << 14
	MaxEntries = 1 << 19
	MaxBytes   = 64 << 20
)

// Journal is the log from [Journal.First] up to [Journal.End].
type Journal struct {
	first  int64 // the index of the oldest entry
	starts []int // where each entry starts in bytes
	bytes  []byte

	// hashes holds the hash of each tick from firstTick on.
	firstTick int64
	hashes    []uint64
	upgraded  upgradePoint
}

// upgradePoint is where in the journal the last upgrade is. It is zero before the first.
type upgradePoint struct {
	// index is that of the entry after it. The log before that leads nowhere.
	index int64
	// tick is the last that ran under the old rules. The history starts from its upgraded world.
	tick int64
}

// From is an empty journal, for the entries that follow a state.
func From(state *proto.State) Journal {
	return Journal{first: state.Index, firstTick: state.Tick, hashes: []uint64{state.Hash}}
}

// First is the index of the oldest entry.
func (j *Journal) First() int64 { return j.first }

// Start is the earliest index from which a peer can go on by the log alone.
func (j *Journal) Start() int64 { return max(j.first, j.upgraded.index) }

// End is the index of the next entry.
func (j *Journal) End() int64 { return j.first + int64(len(j.starts)) }

// UpgradedAt is the last tick that ran under the rules before the last upgrade; 0 if it has seen none.
func (j *Journal) UpgradedAt() int64 { return j.upgraded.tick }

// Add appends an entry that has been applied.
func (j *Journal) Add(entry proto.Entry) {
	j.starts = append(j.starts, len(j.bytes))
	j.bytes = proto.AppendEntry(j.bytes, entry)
	switch e := entry.(type) {
	case *proto.Tick:
		j.hashes = append(j.hashes, e.Hash)
	case *proto.Upgrade:
		last := len(j.hashes) - 1
		j.hashes[last] = e.Hash
		j.upgraded = upgradePoint{index: j.End(), tick: j.firstTick + int64(last)}
	}
}

// Trim forgets the old log that no peer needs, once that is half of it.
func (j *Journal) Trim(neededFrom int64) {
	count := int(min(j.End()-minEntries, neededFrom) - j.first)
	count = max(count, len(j.starts)-MaxEntries, sort.SearchInts(j.starts, len(j.bytes)-MaxBytes))
	if count <= len(j.starts)/2 && len(j.bytes) < 2*MaxBytes {
		return
	}
	cut := j.offset(j.first + int64(count))
	j.first += int64(count)
	j.starts = slices.Delete(j.starts, 0, count)
	j.bytes = slices.Delete(j.bytes, 0, cut)
	for i := range j.starts {
		j.starts[i] -= cut
	}
	old := max(len(j.hashes)-len(j.starts)-1, 0)
	j.firstTick += int64(old)
	j.hashes = slices.Delete(j.hashes, 0, old)
}

func (j *Journal) offset(index int64) int {
	if index >= j.End() {
		return len(j.bytes)
	}
	return j.starts[max(index-j.first, 0)]
}

// BytesFrom is the size of the log from an index on.
func (j *Journal) BytesFrom(index int64) int { return len(j.bytes) - j.offset(index) }

// Read shows the entries from an index on, as many as fit but at least one, and says where they end.
func (j *Journal) Read(index int64, maxBytes int) (*proto.Log, int64) {
	start, end := j.offset(index), j.End()
	if j.BytesFrom(index) > maxBytes {
		end = max(j.first+int64(sort.SearchInts(j.starts, start+maxBytes+1))-1, index+1)
	}
	return &proto.Log{First: index, Entries: j.bytes[start:j.offset(end)]}, end
}

// HashAt is the hash after a tick, unless that is forgotten or still to come.
func (j *Journal) HashAt(tick int64) (hash uint64, known bool) {
	if i := tick - j.firstTick; i >= 0 && i < int64(len(j.hashes)) {
		return j.hashes[i], true
	}
	return 0, false
}
