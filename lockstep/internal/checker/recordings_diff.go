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
	if len(shared) == 0 {
		const format = "the recordings share no tick: one has %d to %d, the other %d to %d"
		return Report{}, fmt.Errorf(format, a.First(), a.Last(), b.First(), b.Last())
	}
	agreed := 0
	for _, tick := range shared {
		verdict := alike
		if ours[tick] != theirs[tick] {
			verdict, err = allowForUpgrades(a, b, tick)
		}
		if err != nil {
			return Report{}, err
		}
		if verdict == incomparable && (agreed > 0 || tick != shared[len(shared)-1]) {
			continue // other ticks decide
		}
		r.Tick, r.Hash = tick, event.Hash(ours[tick])
		if verdict == incomparable {
			r.Warnings = append(r.Warnings, "one has seen more reloads than the other, which may be all that differs")
		}
		if verdict != alike {
			return explainParting(ctx, r, a, b, games, limits), nil
		}
		agreed++
	}
	r.OK = true
	r.Message = fmt.Sprintf("the recordings agree on all %d ticks that they share", agreed)
	return r, nil
}

// likeness is what two recordings show of one tick.
type likeness int

const (
	alike likeness = iota
	unlike
	// incomparable is a tick that one has only from before a reload, and the other only from after it.
	incomparable
)

// allowForUpgrades judges a tick whose last hashes differ. One peer may just have missed an upgrade that followed it.
func allowForUpgrades(a, b *record.File, tick int64) (likeness, error) {
	ours, err := a.Moments(tick)
	if err != nil {
		return unlike, err
	}
	theirs, err := b.Moments(tick)
	if err != nil {
		return unlike, err
	}
	for _, our := range ours {
		if slices.ContainsFunc(theirs, func(their record.Moment) bool { return their.Hash == our.Hash }) {
			return alike, nil
		}
	}
	if startsAfter(ours, theirs) || startsAfter(theirs, ours) {
		return incomparable, nil
	}
	return unlike, nil
}

// startsAfter reports whether one recording first has a tick after more reloads than the other ever has it.
func startsAfter(one, other []record.Moment) bool {
	return one[0].Loaded && one[0].Reloads > other[len(other)-1].Reloads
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
	r := Report{Tick: dump.Tick, Hash: event.Hash(host.Hash()), Cause: dump.Note, Sides: [2]string{"the host", dump.Peer}}
	hostsWorld := snapshot.Of(host)
	host.Close() // the comparison opens both worlds itself
	r.Message = fmt.Sprintf("%s went out of step on tick %d", dump.Peer, dump.Tick)
	r.Difference, err = diff.Snapshots(ctx, hostsWorld, dump.World, replica.Loose(limits))
	return r, err
}
