package replication

import (
	"slices"
	"sort"

	"github.com/tickbase/tickbase/proto"
)

// journal is the recent log, encoded once for all peers. A client keeps one if it may have to host.
type journal struct {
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

func journalFrom(state *proto.State) journal {
	return journal{first: state.Index, firstTick: state.Tick, hashes: []uint64{state.Hash}}
}

// start is the earliest index from which a peer can go on by the log alone.
func (j *journal) start() int64 { return max(j.first, j.upgraded.index) }

func (j *journal) end() int64 { return j.first + int64(len(j.starts)) }

func (j *journal) add(entry proto.Entry) {
	j.starts = append(j.starts, len(j.bytes))
	j.bytes = proto.AppendEntry(j.bytes, entry)
	switch e := entry.(type) {
	case *proto.Tick:
		j.hashes = append(j.hashes, e.Hash)
	case *proto.Upgrade:
		j.hashes[len(j.hashes)-1] = e.Hash
	}
}

// trim forgets the old log that no peer needs, once that is half of it.
func (j *journal) trim(neededFrom int64) {
	count := int(min(j.end()-keptEntries, neededFrom) - j.first)
	count = max(count, len(j.starts)-maxKeptEntries, sort.SearchInts(j.starts, len(j.bytes)-maxKeptLogBytes))
	if count <= len(j.starts)/2 && len(j.bytes) < 2*maxKeptLogBytes {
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

func (j *journal) offset(index int64) int {
	if index >= j.end() {
		return len(j.bytes)
	}
	return j.starts[max(index-j.first, 0)]
}

// bytesFrom is the size of the log from an index on.
func (j *journal) bytesFrom(index int64) int { return len(j.bytes) - j.offset(index) }

// read shows the entries from an index on, as many as fit but at least one, and says where they end.
func (j *journal) read(index int64, maxBytes int) (*proto.Log, int64) {
	start, end := j.offset(index), j.end()
	if j.bytesFrom(index) > maxBytes {
		end = max(j.first+int64(sort.SearchInts(j.starts, start+maxBytes+1))-1, index+1)
	}
	return &proto.Log{First: index, Entries: j.bytes[start:j.offset(end)]}, end
}

func (j *journal) hashAt(tick int64) (hash uint64, known bool) {
	if i := tick - j.firstTick; i >= 0 && i < int64(len(j.hashes)) {
		return j.hashes[i], true
	}
	return 0, false
}
