package checker

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/world"
)

// Diff finds the first tick that two recordings share and disagree on.
func Diff(ctx context.Context, a, b *record.File, games []world.Game, limits world.Limits) (Report, error) {
	if !a.SharesRules(b) {
		how := gamelookup.FirstDifference(a.Offer.Identity, b.Offer.Identity)
		return Report{}, fmt.Errorf("%s and %s were recorded under %w: %s", a.Path, b.Path, gamelookup.ErrOtherGame, how)
	}
	ours, err := a.Hashes()
	if err != nil {
		return Report{}, err
	}
	theirs, err := b.Hashes()
	if err != nil {
		return Report{}, err
	}
	r := Report{Sides: [2]string{a.Path, b.Path}}
	shared := slices.DeleteFunc(slices.Sorted(maps.Keys(ours)), func(tick int64) bool {
		_, inBoth := theirs[tick]
		return !inBoth
	})
	for i, tick := range shared {
		r.Tick, r.Hash = tick, event.Hash(ours[tick])
		if ours[tick] == theirs[tick] {
			continue
		}
		// Only one of the peers may have seen an upgrade. If they truly differ, that shows on the next tick too.
		if a.MayBeUpgraded(tick) || b.MayBeUpgraded(tick) {
			if i < len(shared)-1 {
				continue
			}
			r.Warnings = append(r.Warnings, "the game was reloaded after that tick, and one recording may have ended before it saw that")
		}
		return explainParting(ctx, r, a, b, games, limits), nil
	}
	if len(shared) == 0 {
		const format = "the recordings share no tick: one has %d to %d, the other %d to %d"
		return Report{}, fmt.Errorf(format, a.First(), a.Last(), b.First(), b.Last())
	}
	r.OK = true
	r.Message = fmt.Sprintf("the recordings agree on all %d ticks that they share", len(shared))
	return r, nil
}

// explainParting completes the report on two recordings that first disagree on its tick.
func explainParting(ctx context.Context, r Report, a, b *record.File, games []world.Game, limits world.Limits) Report {
	r.Message = fmt.Sprintf("the recordings part on tick %d", r.Tick)
	var err error
	r.Difference, err = differenceAt(ctx, a, b, games, r.Tick, limits)
	if err != nil {
		r.Warnings = append(r.Warnings, "their worlds could not be compared: "+err.Error())
	}
	if slices.Contains(r.Tables, "input") || slices.Contains(r.Tables, "player") {
		r.Cause = "they had different inputs or players on that tick"
	}
	return r
}

func differenceAt(ctx context.Context, a, b *record.File, games []world.Game, tick int64, limits world.Limits) (event.Difference, error) {
	var worlds [2]*snapshot.Snapshot
	for i, file := range []*record.File{a, b} {
		w, err := WorldAt(ctx, file, games, tick)
		if err != nil {
			return event.Difference{}, err
		}
		worlds[i] = snapshot.Of(w)
		w.Close()
	}
	return diff.Snapshots(ctx, worlds[0], worlds[1], replica.Loose(limits))
}

// DiffDump compares the two worlds of a desync dump.
func DiffDump(ctx context.Context, file *record.File, limits world.Limits) (Report, error) {
	dump, err := file.Desync()
	if err != nil {
		return Report{}, err
	}
	if dump == nil {
		return Report{}, fmt.Errorf("%s is not a desync dump: name a second recording to compare it with", file.Path)
	}
	host, err := WorldAt(ctx, file, nil, file.First())
	if err != nil {
		return Report{}, err
	}
	defer host.Close()
	r := Report{Tick: dump.Tick, Hash: event.Hash(host.Hash()), Cause: dump.Note, Sides: [2]string{"the host", dump.Peer}}
	r.Message = fmt.Sprintf("%s went out of step on tick %d", dump.Peer, dump.Tick)
	r.Difference, err = diff.Snapshots(ctx, snapshot.Of(host), dump.World, replica.Loose(limits))
	return r, err
}
