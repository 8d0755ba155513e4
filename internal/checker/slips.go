package checker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/internal/sqltext"
	"github.com/tickbase/tickbase/internal/store"
	"github.com/tickbase/tickbase/world"
)

var shapeColumns = strings.Fields("shape id x y w h r color text screen action data")

// slips warns of what is legal but probably mistyped, in a world that has just been loaded.
func slips(w *world.World) (warnings []string) {
	for _, st := range store.Of(w).Prepared() {
		if !slices.Contains(st.Columns, "shape") {
			continue
		}
		for _, column := range st.Columns {
			if !slices.Contains(shapeColumns, strings.ToLower(column)) {
				warnings = append(warnings, fmt.Sprintf("the drawing on line %d ignores its column %q: a shape has %s", st.Line, column, strings.Join(shapeColumns, ", ")))
			}
		}
	}
	if unsent, unread := looseActions(w.Game()); unsent != "" && unread != "" {
		warnings = append(warnings, fmt.Sprintf("no key sends %q, and nothing reads the bound action %q: is one of them misspelt?", unsent, unread))
	}
	return warnings
}

// looseActions finds an @on that no key sends, and an action that only its @bind names.
func looseActions(game world.Game) (unsent, unread string) {
	quoted, bound, handled := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for token := range sqltext.Tokens(game.Source) {
		if token.Kind == sqltext.String {
			quoted[strings.Trim(token.Text, "'")] = true
		}
	}
	for _, b := range game.Bindings {
		bound[b.Action], bound[b.Release] = true, true
	}
	for _, system := range game.Systems {
		if action, isOn := strings.CutPrefix(system.Name(), "on "); isOn && game.Source != "" {
			if handled[action] = true; !bound[action] {
				unsent = action
			}
		}
	}
	for _, b := range game.Bindings {
		if !handled[b.Action] && !quoted[b.Action] {
			unread = b.Action
		}
	}
	return unsent, unread
}
