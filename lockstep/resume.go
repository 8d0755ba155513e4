package lockstep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/world"
)

// progressEvery spaces the events of a resume, and is how long it takes before the first.
const progressEvery = 500 * time.Millisecond

// firstReplica is the end of the state folder's recordings, or that of the file to resume, or else a new game.
func (s *Session) firstReplica(ctx context.Context, game world.Game, kept []string) (*replica.Replica, error) {
	var from record.Resumed
	var err error
	switch {
	case len(kept) > 0:
		from, err = s.resumeFolder(ctx, s.resumeOf(game, kept))
	case s.opts.Resume != "":
		from, err = s.resumeFile(ctx, s.resumeOf(game, []string{s.opts.Resume}))
	default:
		w, err := world.New(ctx, game, world.Options{Seed: s.opts.Seed, Limits: s.opts.Limits})
		if err != nil {
			return nil, err
		}
		s.emitPrints(w.Prints())
		return replica.New(w), nil
	}
	if err != nil {
		return nil, err
	}
	if from.Damage != "" {
		s.notice("%s", from.Damage)
	}
	for _, file := range from.LostAssets {
		const text = "%s: the asset %q is damaged, so the game goes on without it; a reload, or resuming with the game's file, brings it back"
		s.notice(text, from.Path, file)
	}
	if err := from.World.SetLimits(s.opts.Limits); err != nil { // a replay's limits are looser than a host's
		from.Close()
		return nil, err
	}
	if from.Upgrade != nil {
		defer from.Close()
		return s.upgradeResumed(ctx, from)
	}
	return from.Replica, nil
}

func (s *Session) upgradeResumed(ctx context.Context, from record.Resumed) (*replica.Replica, error) {
	before, _ := from.World.Game().VersionNumber()
	after, _ := from.Upgrade.VersionNumber()
	w, warnings, err := from.World.Upgrade(ctx, *from.Upgrade, from.Inputs()...)
	if err != nil {
		return nil, fmt.Errorf("cannot upgrade %s from version %d to %d: %w", from.Path, before, after, err)
	}
	s.emitPrints(w.Prints())
	if before == after {
		s.notice("tick %d is from before the game was reloaded, so its world is upgraded again", w.Tick())
	} else {
		s.notice("upgraded from version %d to %d", before, after)
	}
	for _, warning := range warnings {
		s.notice("warning: %s", warning)
	}
	from.State.Hash = w.Hash()
	return &replica.Replica{World: w, State: from.State}, nil
}

func (s *Session) resumeOf(game world.Game, paths []string) record.Resume {
	toldAt := time.Now()
	resume := record.Resume{Paths: paths, Limits: s.opts.Limits, Progress: func(first, tick, last int64) {
		if time.Since(toldAt) >= progressEvery {
			toldAt = time.Now()
			s.tell(event.Resuming{Tick: tick, First: first, Last: last})
		}
	}}
	resume.Game, resume.Known = game, s.opts.Games
	return resume
}

func (s *Session) resumeFile(ctx context.Context, resume record.Resume) (record.Resumed, error) {
	resume.At = s.opts.At
	from, err := resume.Run(ctx)
	if mismatch, ok := errors.AsType[*replica.Mismatch](err); ok {
		advice := fmt.Sprintf("--at %d stops before it", mismatch.Tick-1)
		return from, &record.Salvageable{Cause: fmt.Errorf("cannot resume: %w", err), Advice: advice}
	}
	return from, err
}

// resumeFolder stops short of a tick that does not reproduce, since nobody may be there to choose one.
func (s *Session) resumeFolder(ctx context.Context, resume record.Resume) (record.Resumed, error) {
	if s.opts.Resume != "" {
		s.notice("%s is not read, since the state folder already has a session", s.opts.Resume)
	}
	var lostAt *replica.Mismatch
	for {
		from, err := resume.Run(ctx)
		mismatch, differs := errors.AsType[*replica.Mismatch](err)
		_, sameGame := errors.AsType[*record.OtherVersion](err)
		switch {
		case differs:
			lostAt, resume.At = mismatch, new(mismatch.Tick-1)
		case errors.Is(err, ErrOtherRules) && !sameGame:
			const text = "the state folder %s holds another game, and is left as it is; name another folder, or that game: %w"
			return from, fmt.Errorf(text, s.opts.State, err)
		case err != nil:
			return from, fmt.Errorf("cannot go on from the state folder %s, which is left as it is: %w", s.opts.State, err)
		default:
			if lostAt != nil {
				const text = `%v, so the play after it is lost; its recording is kept as %s, and "check run" finds the cause, ` +
					"unless Go code was changed without a higher Version"
				s.emit(event.Error{Message: fmt.Sprintf(text, lostAt, s.folder.SetAside(from.Path))})
			}
			s.notice("going on from tick %d, as kept in %s", from.State.Tick, s.opts.State)
			return from, nil
		}
	}
}
