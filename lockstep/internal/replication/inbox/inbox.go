// Package inbox holds the log that has reached a client and is not yet applied.
// It puts in order what comes twice, out of turn, or both by datagram and on the stream.
package inbox

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/replication/journal"
	"github.com/tickbase/tickbase/proto"
)

const (
	// maxEarly bounds the datagrams held while an earlier one is missing.
	maxEarly = 128
	// No host that keeps to its own limits sends more than these.
	maxEntries = 4 * journal.MaxEntries
	maxBytes   = 4 * journal.MaxBytes
)

// Inbox is the log from [Inbox.First] up to [Inbox.End]. The zero Inbox waits for the first entry of all.
type Inbox struct {
	first   int64
	entries []queued
	ticks   int64
	bytes   int
	// early holds datagrams that came ahead of a lost one.
	early []*proto.Log
}

type queued struct {
	proto.Entry
	bytes int
}

// From is an empty inbox that waits for the entry of an index.
func From(index int64) Inbox { return Inbox{first: index} }

// First is the index of the next entry to apply.
func (in *Inbox) First() int64 { return in.first }

// End is the index of the next entry to arrive.
func (in *Inbox) End() int64 { return in.first + int64(len(in.entries)) }

// Ticks counts those among the entries.
func (in *Inbox) Ticks() int64 { return in.ticks }

// Next is the first entry, or nil.
func (in *Inbox) Next() proto.Entry {
	if len(in.entries) == 0 {
		return nil
	}
	return in.entries[0].Entry
}

// All shows the entries in order.
func (in *Inbox) All() iter.Seq[proto.Entry] {
	return func(yield func(proto.Entry) bool) {
		for _, q := range in.entries {
			if !yield(q.Entry) {
				return
			}
		}
	}
}

// Pop drops the first entry, which must be there.
func (in *Inbox) Pop() {
	if _, isTick := in.entries[0].Entry.(*proto.Tick); isTick {
		in.ticks--
	}
	in.bytes -= in.entries[0].bytes
	in.entries[0] = queued{}
	in.first, in.entries = in.first+1, in.entries[1:]
}

// LatestSpeed is the speed once all that has arrived is applied.
func (in *Inbox) LatestSpeed(current float64) float64 {
	for _, q := range slices.Backward(in.entries) {
		if e, ok := q.Entry.(*proto.SetClock); ok {
			return e.Clock.Speed
		}
	}
	return current
}

// LatestTerm is the term once all that has arrived is applied.
func (in *Inbox) LatestTerm(current proto.Term) proto.Term {
	for _, q := range slices.Backward(in.entries) {
		if e, ok := q.Entry.(*proto.Accession); ok {
			return e.Term
		}
	}
	return current
}

// HasUpgrade reports whether the log will soon be of no use without a snapshot.
func (in *Inbox) HasUpgrade() bool {
	return slices.ContainsFunc(in.entries, func(q queued) bool {
		_, isUpgrade := q.Entry.(*proto.Upgrade)
		return isUpgrade
	})
}

// SkipTo drops the entries before an index.
func (in *Inbox) SkipTo(index int64) {
	for in.first < index && len(in.entries) > 0 {
		in.Pop()
	}
	in.first = max(in.first, index)
}

// Add takes in the entries that are new, in order, and tells arrived of each.
// A gap on the stream is the host skipping ahead to a snapshot.
func (in *Inbox) Add(log *proto.Log, reliable bool, arrived func(proto.Entry)) error {
	if log.First > in.End() {
		if !reliable {
			in.early = append(in.early[max(len(in.early)+1-maxEarly, 0):], log)
			return nil
		}
		in.SkipTo(log.First)
	}
	for {
		if err := in.decode(log, arrived); err != nil {
			return err
		}
		i := slices.IndexFunc(in.early, func(log *proto.Log) bool { return log.First <= in.End() })
		if i < 0 {
			return nil
		}
		log = in.early[i]
		in.early = slices.Delete(in.early, i, i+1)
	}
}

func (in *Inbox) decode(log *proto.Log, arrived func(proto.Entry)) error {
	for index, data := log.First, log.Entries; len(data) > 0; index++ {
		entry, rest, err := proto.ReadEntry(data)
		if err != nil {
			return err
		}
		if index == in.End() {
			size := len(data) - len(rest)
			in.entries = append(in.entries, queued{Entry: entry, bytes: size})
			in.bytes += size
			if _, isTick := entry.(*proto.Tick); isTick {
				in.ticks++
			}
			arrived(entry)
		}
		data = rest
	}
	if len(in.entries) > maxEntries || in.bytes > maxBytes {
		return fmt.Errorf("%w: more log than a host keeps", proto.ErrMalformed)
	}
	return nil
}
