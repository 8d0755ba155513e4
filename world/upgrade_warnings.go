package world

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// changedSetupRows names the tables whose first rows the new setup has changed, which no upgraded world will follow.
// It upgrades the world that the old setup makes, and compares that with the model. So a new or renamed column
// counts only if its values do. If any of that fails it finds nothing, since it is only a help.
func changedSetupRows(ctx context.Context, old, game Game, model *World) (tables []string) {
	if old.unknown() || digest(old.Setup, false) == digest(game.Setup, false) {
		return nil
	}
	opts := Options{Seed: model.store.Seed, Limits: model.limits}
	old.Init, game.Data = nil, ""
	if game.Init != nil { // the old one may not be there to compare with
		game.Init = nil
		plain, err := setUp(ctx, game, opts)
		if err != nil {
			return nil
		}
		defer plain.Close()
		model = plain
	}
	first, err := setUp(ctx, old, opts)
	if err != nil {
		return nil
	}
	defer first.Close()
	first.install(game)
	outcome, err := first.reshape(ctx, old, model)
	if err != nil {
		return nil
	}
	ours, theirs := first.TableHashes(), model.TableHashes()
	for _, table := range model.store.TableNames() {
		if ours[table] == theirs[table] || table == "sqlite_sequence" || slices.Contains(outcome.LeftEmpty, table) {
			continue
		}
		if first.hasOtherValues(ctx, model, table) { // the same values can be stored in two ways
			tables = append(tables, table)
		}
	}
	return tables
}

// abandonedTables names those of the old setup that the model lacks, and that still have rows. One may have been renamed in the file alone.
func (w *World) abandonedTables(old Game, model *World) (tables []string) {
	for made := range definitionsIn(old.Setup) {
		if made.Kind == "table" && !model.store.Has(made) && w.store.HasRows(made.Name) {
			tables = append(tables, made.Name)
		}
	}
	slices.Sort(tables)
	return tables
}

func (r reshaped) warnings(changedTables []string) []string {
	warnings := r.Warnings
	for _, table := range r.abandoned {
		const text = "table %s is no longer in the setup, and stays with its rows: rename or drop it in @migrate"
		warnings = append(warnings, fmt.Sprintf(text, table))
	}
	for _, table := range r.LeftEmpty {
		const text = "the new table %s refers to entity, so it starts empty, without the setup's rows: fill it in @migrate or in a system"
		warnings = append(warnings, fmt.Sprintf(text, table))
	}
	for _, table := range changedTables {
		if !slices.Contains(r.tended, sqltext.Fold(table)) {
			const text = "the setup's rows of table %s have changed, but this world keeps its own: " +
				"constants belong in @data, other changes in @migrate"
			warnings = append(warnings, fmt.Sprintf(text, table))
		}
	}
	var dropped []string
	for _, fitting := range r.doubtful {
		dropped = append(dropped, fitting.Kind+" "+fitting.Name)
	}
	if len(dropped) > 0 {
		warnings = append(warnings, "the old setup is not known, so these were taken to be its own, and dropped: "+strings.Join(dropped, ", "))
	}
	return warnings
}

// hasOtherValues is false if it cannot tell.
func (w *World) hasOtherValues(ctx context.Context, other *World, table string) (differs bool) {
	compare := func() error { return compareTable(w.store, other.store, table, func(Difference) { differs = true }) }
	err := w.store.Bounded(ctx, w.limits.restore(), func() error { return other.store.Bounded(ctx, other.limits.restore(), compare) })
	return differs && err == nil
}
