package checker

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/world"
)

// Replay runs a whole recording and checks every hash.
func Replay(ctx context.Context, file *record.File, game world.Game, opts Options) (Report, error) {
	opts = opts.WithDefaults(game)
	player, err := file.Start(ctx, game)
	if err != nil {
		return Report{}, err
	}
	defer player.Close()
	prepareToObserve(player.World)
	var broken Report // of the first assertion to fail, which must not keep the later hashes from being checked
	for more := true; more && err == nil; {
		before := player.World
		more, err = player.Next(ctx)
		switch {
		case !more || err != nil:
		case player.World != before: // a gap or an upgrade, and no tick
			prepareToObserve(player.World)
		case broken.Message == "":
			broken, err = assertionReport(player.World, opts.observe(ctx, player.World))
		default:
			opts.passOnPrints(player.World)
			player.World.History().ForgetBefore(player.World.Tick())
		}
		opts.Progress(max(player.State.Tick-file.First(), 0), file.Last()-file.First())
	}
	if err == nil && broken.Message != "" {
		broken.Message += fmt.Sprintf("; every hash reproduces, up to tick %d", player.State.Tick)
		return broken, nil
	}
	r := Report{OK: err == nil, Tick: player.State.Tick, Hash: event.Hash(player.State.Hash)}
	r.Sides = [2]string{"the recording", "this run"}
	r.Message = fmt.Sprintf("%s reproduces from tick %d", file.Path, file.First())
	if file.SQLite != world.SQLiteVersion() {
		r.Warnings = append(r.Warnings, fmt.Sprintf("it was recorded with SQLite %s, and this is %s", file.SQLite, world.SQLiteVersion()))
	}
	if file.HasOtherRules() {
		r.Warnings = append(r.Warnings, "the session was reloaded, and its ticks under other rules ran with those, and their assertions")
	}
	if dump, _ := file.Desync(); dump != nil {
		r.Warnings = append(r.Warnings, "it is a desync dump: \"check diff\" compares its two worlds")
	}
	mismatch, differs := errors.AsType[*replica.Mismatch](err)
	if !differs {
		return r, err
	}
	r.Tick = mismatch.Tick
	r.Message = mismatch.Error()
	r.Cause = "Go code that changed while the game's Version did not, " +
		`or that differs between CPUs (x + v*d, math.Sin) or between runs; "check run" tests the last`
	if mismatch.Failure == nil {
		if tick, found := differenceAtNextSnapshot(ctx, player, opts.Limits); len(found.Tables) > 0 {
			r.Difference = found
			r.Message = fmt.Sprintf("%s; at its next snapshot, tick %d:", r.Message, tick)
		}
	}
	return r, nil
}

// differenceAtNextSnapshot runs on to the recording's next snapshot, and compares the cells there.
// Between snapshots a recording has only hashes. The difference is empty if that tick cannot be reached.
func differenceAtNextSnapshot(ctx context.Context, player *record.Player, limits world.Limits) (int64, event.Difference) {
	tick, recorded, _ := player.NextSnapshot()
	for recorded != nil && player.State.Tick < tick {
		before := player.State.Tick
		_, _ = player.Next(ctx) // the hashes are known to differ by now
		if player.State.Tick == before {
			return 0, event.Difference{}
		}
	}
	found, _ := diff.Snapshots(ctx, recorded, snapshot.Of(player.World), limits)
	return tick, found
}

// WorldAt opens a recording's world at a tick. A tick that has a snapshot needs no game.
func WorldAt(ctx context.Context, file *record.File, games []world.Game, tick int64) (*world.World, error) {
	game, err := file.Game(games, false)
	if errors.Is(err, gamelookup.ErrOtherGame) && file.HasSnapshot(tick) {
		game = world.Game{Name: "snapshot"}
	} else if err != nil {
		return nil, err
	}
	player, err := file.Seek(ctx, game, tick)
	if err != nil {
		return nil, err
	}
	return player.World, nil
}
