package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Upgrade returns a copy of the world under other rules, of the same name and rate and of no lower version.
// The world itself stays as it is. Its own game needs no more than its name, version, rate and setup;
// with no setup and no systems either, it is taken to be unknown.
//
//  1. The migrations run, in order of version.
//  2. Each table gets its definition in the new setup, and keeps its rows. A new table gets the setup's.
//  3. Views, triggers and indexes become the new setup's, besides those that systems made. The game's data runs.
//  4. The next tick is tried, and if it fails without inputs, with those given.
//
// If data would be lost, a constraint is broken or that tick fails, the error says so. Close the copy when done.
func (w *World) Upgrade(ctx context.Context, game Game, next ...Input) (upgraded *World, warnings []string, err error) {
	if err := w.game.CheckUpgrade(game); err != nil {
		return nil, nil, err
	}
	model, err := newModel(ctx, game, Options{Seed: w.store.Seed, Limits: w.limits})
	if err != nil {
		return nil, nil, err
	}
	defer model.Close()
	warnings = append(model.Lint(), passedMigrations(w.game, game)...)
	changed := changedSetupRows(ctx, w.game, game, model)

	upgraded, err = w.Freeze().Restore(ctx, game, Options{Limits: w.limits})
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(upgraded.addedColumns, w.addedColumns)
	outcome, err := upgraded.reshape(ctx, w.game, model)
	if err == nil {
		err = upgraded.tryOut(ctx, next)
	}
	if err == nil {
		err = model.completeModel(ctx, game)
	}
	if err != nil {
		upgraded.Close()
		return nil, nil, adviseOnVersion(err, w.game, game)
	}
	return upgraded, append(warnings, outcome.warnings(changed)...), nil
}

// newModel is a new world of a game, to take definitions and first rows from. It goes without the data, which would
// else run twice on a new table, unless Init may need that.
func newModel(ctx context.Context, game Game, opts Options) (*World, error) {
	if game.Init == nil {
		game.Data = ""
	}
	return New(ctx, game, opts)
}

// completeModel runs the data that newModel has left out, since a new session must start under these rules too.
func (w *World) completeModel(ctx context.Context, game Game) error {
	if w.game.Data == game.Data {
		return nil
	}
	w.game.Data = game.Data
	return w.transact(ctx, w.limits.tick(), w.runDataWithoutKeys)
}

// adviseOnVersion says which step is wanted, since none runs while the version stays.
func adviseOnVersion(err error, old, game Game) error {
	from, _ := old.VersionNumber()
	if version, _ := game.VersionNumber(); version == from && errors.Is(err, store.ErrInMigration) {
		return fmt.Errorf("%w %d, and raise @version to %d in the same save", err, from, from+1)
	}
	return err
}

// CheckUpgrade says why a world of this game cannot be upgraded to another, as far as that shows without one.
func (g Game) CheckUpgrade(to Game) error {
	from, fromOrdered := g.VersionNumber()
	version, ordered := to.VersionNumber()
	var err error
	switch hz := g.WithDefaults().Hz; {
	case to.Name != g.Name:
		err = fmt.Errorf("it is the game %q, and the world is of %q: give it that name, with @game", to.Name, g.Name)
	case to.WithDefaults().Hz != hz:
		err = fmt.Errorf("@hz cannot change in an upgrade: the world runs at %d", hz)
	case !fromOrdered || !ordered:
		err = fmt.Errorf("version %q cannot be upgraded to %q: only whole numbers are in order", g.Version, to.Version)
	case version < from:
		err = fmt.Errorf("its version, %d, is lower than the world's, %d: there is no way back", version, from)
	default:
		return nil
	}
	return &Error{File: to.File, Err: err}
}

// reshaped is what an upgrade has to tell.
type reshaped struct {
	store.Reshaping
	// tended are the tables that the data or a migration writes, and abandoned those with rows that only the old setup has.
	tended, abandoned []string
	// doubtful are the fittings that were dropped, although a system may have made them.
	doubtful []sqltext.Object
}

// reshape takes a world that has its new game, but was built by an old one, through the steps that change it.
func (w *World) reshape(ctx context.Context, old Game, model *World) (outcome reshaped, err error) {
	outcome.Added = w.addedColumns
	outcome.Keep, outcome.doubtful = w.madeBySystems(old, model)
	from, _ := old.VersionNumber()
	migrations := slices.DeleteFunc(slices.Clone(w.game.Migrations), func(m Migration) bool { return m.from < from })
	slices.SortStableFunc(migrations, func(a, b Migration) int { return cmp.Compare(a.from, b.from) })
	change := func() error {
		for _, m := range migrations {
			written, err := w.migrate(m)
			if err != nil {
				return err
			}
			outcome.tended = append(outcome.tended, written...)
		}
		outcome.abandoned = w.abandonedTables(old, model)
		w.enterSystem(setupName, w.tick, 1, nil) // a default may be random
		if err := w.store.Reshape(model.store, &outcome.Reshaping); err != nil {
			return w.blameSetup(err)
		}
		if !w.game.Pointer {
			if _, err := w.store.Trusted("DELETE FROM pointer"); err != nil {
				return err
			}
		}
		written, err := w.runData()
		outcome.tended = append(outcome.tended, written...)
		return err
	}
	err = w.transact(ctx, w.limits.upgrade(w.store.Size()), func() error {
		if err := w.store.WithoutKeys(change); err != nil {
			return err
		}
		return w.auditSchema()
	})
	if err != nil {
		return outcome, w.placed(err, "")
	}
	return outcome, nil
}

// madeBySystems sorts out the world's views, triggers and indexes that the old setup did not make.
// If that setup is unknown, they are those that a system of the new game would make; the rest are doubtful.
func (w *World) madeBySystems(old Game, model *World) (made, doubtful []sqltext.Object) {
	var systemsSQL strings.Builder
	for _, s := range w.game.Systems {
		systemsSQL.WriteString(s.sql + "\n;")
	}
	bySetup, bySystems := definitionsIn(old.Setup), definitionsIn(systemsSQL.String())
	for _, fitting := range w.store.Fittings() {
		switch {
		case bySetup[fitting] != 0 || model.store.Has(fitting):
		case !old.unknown() || bySystems[fitting] != 0:
			made = append(made, fitting)
		default:
			doubtful = append(doubtful, fitting)
		}
	}
	return made, doubtful
}

func (g Game) unknown() bool { return g.Setup == "" && len(g.Systems) == 0 }

// tryOut shows that the world can go on. Beyond the next tick, it prepares the systems that are not due in that.
func (w *World) tryOut(ctx context.Context, next []Input) error {
	trial := w.Try(ctx, 1)
	if trial.Err != nil && len(next) > 0 {
		if second := w.Try(ctx, 1, next...); second.Err == nil && len(second.Faults) == 0 {
			trial = second
		}
	}
	if trial.Err != nil {
		return fmt.Errorf("the next tick would fail: %w", trial.Err)
	}
	for _, s := range w.systems {
		sc := scope{w: w, every: s.every, named: new(Input).param}
		for _, st := range s.script.Statements {
			if verb := sqltext.Code(st.Text)[0]; verb.Is("create") || verb.Is("alter") || verb.Is("drop") {
				return nil // what follows may rest on it, and only its own tick can tell whether it runs
			}
			if err := sc.ready(w.store, st, nil); err != nil {
				return w.blame(s.name, err)
			}
		}
	}
	return nil
}
