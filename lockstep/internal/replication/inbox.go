package replication

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/proto"
)

// inbox is the log that has arrived and is not yet applied.
type inbox struct {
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

func (in *inbox) end() int64 { return in.first + int64(len(in.entries)) }

func (in *inbox) pop() {
	if _, isTick := in.entries[0].Entry.(*proto.Tick); isTick {
		in.ticks--
	}
	in.bytes -= in.entries[0].bytes
	in.entries[0] = queued{}
	in.first, in.entries = in.first+1, in.entries[1:]
}

// latestSpeed is the speed once all that has arrived is applied.
func (in *inbox) latestSpeed(current float64) float64 {
	for _, q := range slices.Backward(in.entries) {
		if e, ok := q.Entry.(*proto.SetClock); ok {
			return e.Clock.Speed
		}
	}
	return current
}

// latestTerm is the term once all that has arrived is applied.
func (in *inbox) latestTerm(current proto.Term) proto.Term {
	for _, q := range slices.Backward(in.entries) {
		if e, ok := q.Entry.(*proto.Accession); ok {
			return e.Term
		}
	}
	return current
}

// hasUpgrade reports whether the log will soon be of no use without a snapshot.
func (in *inbox) hasUpgrade() bool {
	return slices.ContainsFunc(in.entries, func(q queued) bool {
		_, isUpgrade := q.Entry.(*proto.Upgrade)
		return isUpgrade
	})
}

// skipTo drops the entries before an index.
func (in *inbox) skipTo(index int64) {
	for in.first < index && len(in.entries) > 0 {
		in.pop()
	}
	in.first = max(in.first, index)
}

// add takes in the entries that are new, in order, and tells arrived of each.
// A gap on the stream is the host skipping ahead to a snapshot.
func (in *inbox) add(log *proto.Log, reliable bool, arrived func(proto.Entry)) error {
	if log.First > in.end() {
		if !reliable {
			in.early = append(in.early[max(len(in.early)+1-maxEarlyChunks, 0):], log)
			return nil
		}
		in.skipTo(log.First)
	}
	for {
		if err := in.decode(log, arrived); err != nil {
			return err
		}
		i := slices.IndexFunc(in.early, func(log *proto.Log) bool { return log.First <= in.end() })
		if i < 0 {
			return nil
		}
		log = in.early[i]
		in.early = slices.Delete(in.early, i, i+1)
	}
}

func (in *inbox) decode(log *proto.Log, arrived func(proto.Entry)) error {
	for index, data := log.First, log.Entries; len(data) > 0; index++ {
		entry, rest, err := proto.ReadEntry(data)
		if err != nil {
			return err
		}
		if index == in.end() {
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
	if len(in.entries) > 4*maxKeptEntries || in.bytes > 4*maxKeptLogBytes {
		return fmt.Errorf("%w: more log than a host keeps", proto.ErrMalformed)
	}
	return nil
}
