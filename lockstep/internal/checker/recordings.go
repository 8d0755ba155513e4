package checker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/world"
)

// Replay runs a whole recording and checks every hash.
func Replay(ctx context.Context, file *record.File, game world.Game, opts Options) (Report, error) {
	opts = opts.withDefaults(game)
	player, err := file.Start(ctx, game)
	if err != nil {
		return Report{}, err
	}
	defer player.Close()
	for more := true; more && err == nil; {
		more, err = player.Next(ctx)
		opts.Progress(max(player.State.Tick-file.First(), 0), file.Last()-file.First())
	}
	r := Report{OK: err == nil, Tick: player.State.Tick, Hash: event.Hash(player.State.Hash), Sides: [2]string{"the recording", "this run"}}
	r.Message = fmt.Sprintf("%s reproduces from tick %d", file.Path, file.First())
	if file.SQLite != world.SQLiteVersion() {
		r.Warnings = append(r.Warnings, fmt.Sprintf("it was recorded with SQLite %s, and this is %s", file.SQLite, world.SQLiteVersion()))
	}
	if dump, _ := file.Desync(); dump != nil {
		r.Warnings = append(r.Warnings, "it is a desync dump: \"check diff\" compares its two worlds")
	}
	mismatch, differs := errors.AsType[*replica.Mismatch](err)
	if !differs {
		return r, err
	}
	r.Tick, r.Message = mismatch.Tick, mismatch.Error()
	r.Cause = "Go code that changed while the game's Version did not, or that differs between CPUs (x + v*d, math.Sin) or between runs; \"check run\" tests the last"
	if mismatch.Failure == nil {
		if tick, found := differenceAtNextSnapshot(ctx, player, opts.Limits); len(found.Tables) > 0 {
			r.Difference, r.Message = found, fmt.Sprintf("%s; at its next snapshot, tick %d:", r.Message, tick)
		}
	}
	return r, nil
}

// differenceAtNextSnapshot is the nearest that a recording can show of the cells, if it can.
func differenceAtNextSnapshot(ctx context.Context, player *record.Player, limits world.Limits) (int64, event.Difference) {
	tick, recorded, _ := player.NextSnapshot()
	for recorded != nil && player.State.Tick < tick {
		before := player.State.Tick
		if _, _ = player.Next(ctx); player.State.Tick == before {
			return 0, event.Difference{}
		}
	}
	found, _ := diff.Snapshots(ctx, recorded, player.World.Snapshot(), limits)
	return tick, found
}

// WorldAt opens a recording's world at a tick. A tick that has a snapshot needs no game.
func WorldAt(ctx context.Context, file *record.File, games []world.Game, tick int64) (*world.World, error) {
	game, err := file.Game(games, false)
	if errors.Is(err, replica.ErrOtherGame) && file.HasSnapshot(tick) {
		game, err = world.Game{Name: "snapshot"}, nil
	}
	if err != nil {
		return nil, err
	}
	player, err := file.Seek(ctx, game, tick)
	if err != nil {
		return nil, err
	}
	return player.World, nil
}

// Diff finds the first tick that two recordings share and disagree on.
func Diff(ctx context.Context, a, b *record.File, games []world.Game) (Report, error) {
	if a.Offer.Identity != b.Offer.Identity {
		return Report{}, fmt.Errorf("%s and %s were recorded under %w: %s", a.Path, b.Path, replica.ErrOtherGame, replica.Difference(a.Offer.Identity, b.Offer.Identity))
	}
	ours, err := a.Hashes()
	if err != nil {
		return Report{}, err
	}
	theirs, err := b.Hashes()
	if err != nil {
		return Report{}, err
	}
	r, shared := Report{OK: true, Sides: [2]string{a.Path, b.Path}}, 0
	for _, tick := range slices.Sorted(maps.Keys(ours)) {
		if other, both := theirs[tick]; both {
			r.Tick, r.Hash, r.OK, shared = tick, event.Hash(ours[tick]), other == ours[tick], shared+1
		}
		if !r.OK {
			r.Message = fmt.Sprintf("the recordings part on tick %d", tick)
			if r.Difference, err = differenceAt(ctx, a, b, games, tick); err != nil {
				r.Warnings = append(r.Warnings, "their worlds could not be compared: "+err.Error())
			}
			if slices.Contains(r.Tables, "input") || slices.Contains(r.Tables, "player") {
				r.Cause = "they had different inputs or players on that tick"
			}
			return r, nil
		}
	}
	if r.Message = fmt.Sprintf("the recordings agree on all %d ticks that they share", shared); shared == 0 {
		return r, fmt.Errorf("the recordings share no tick: one has %d to %d, the other %d to %d", a.First(), a.Last(), b.First(), b.Last())
	}
	return r, nil
}

func differenceAt(ctx context.Context, a, b *record.File, games []world.Game, tick int64) (event.Difference, error) {
	var worlds [2]*world.World
	for i, file := range []*record.File{a, b} {
		w, err := WorldAt(ctx, file, games, tick)
		if err != nil {
			return event.Difference{}, err
		}
		defer w.Close()
		worlds[i] = w
	}
	return diff.Worlds(ctx, worlds[0], worlds[1])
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
	r.Difference, err = diff.Snapshots(ctx, host.Snapshot(), dump.World, limits)
	return r, err
}
