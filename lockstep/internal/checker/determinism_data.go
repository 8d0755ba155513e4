package checker

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/world"
)

// repeatData warns if a game's data cannot run twice, as it will in the first upgrade.
func repeatData(ctx context.Context, w *world.World) (warnings []string) {
	if w.Game().Data == "" {
		return nil
	}
	const advice = "; it runs after every upgrade, so write REPLACE INTO with a key, or DELETE first"
	again, _, err := w.Upgrade(ctx, w.Game(), world.Input{Kind: world.Join, Player: 1})
	if fault, ok := errors.AsType[*world.Error](err); ok && fault.System == "@data" {
		return []string{"@data fails when it runs again: " + fault.Error() + advice}
	} else if err != nil {
		return nil // the check itself meets any other fault
	}
	defer again.Close()
	for _, table := range w.TableHashes().Differing(again.TableHashes()) {
		if countRows(ctx, again, table) > countRows(ctx, w, table) {
			warnings = append(warnings, fmt.Sprintf("@data adds rows to table %s each time that it runs%s", table, advice))
		}
	}
	return warnings
}

func countRows(ctx context.Context, w *world.World, table string) (count int64) {
	_ = w.View(ctx, func(v *world.View) error { // it fails for no table that data can write
		counts, err := world.Select[int64](v, `SELECT count(*) FROM "`+strings.ReplaceAll(table, `"`, `""`)+`"`)
		if err == nil {
			count = counts[0]
		}
		return err
	})
	return count
}
