package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

var shapeColumns = strings.Fields("shape id x y w h r color text screen action data")

// Lint warns of what is legal in the game but probably mistyped.
// Call it right after [New], which has prepared all of the game's SQL. Call it again after
// some ticks for what it says of components, which it knows only once Go has used them.
func (w *World) Lint() []string {
	warnings := append(w.strayColumns(), w.convertingColumns()...)
	unsent, unread := looseActions(w.game)
	if unsent != "" && unread != "" {
		const warning = "no key sends %q, and nothing reads the bound action %q: is one of them misspelt?"
		warnings = append(warnings, fmt.Sprintf(warning, unsent, unread))
	}
	return warnings
}

func (w *World) strayColumns() (warnings []string) {
	for _, st := range w.store.Prepared() {
		if !slices.ContainsFunc(w.draw, func(script *store.Script) bool { return slices.Contains(script.Statements, st) }) {
			continue
		}
		for _, column := range st.Columns {
			if !slices.Contains(shapeColumns, strings.ToLower(column)) {
				const warning = "the drawing on line %d ignores its column %q: a shape has %s"
				warnings = append(warnings, fmt.Sprintf(warning, st.Line, column, strings.Join(shapeColumns, ", ")))
			}
		}
	}
	return warnings
}

// looseActions finds an @on that no key sends, and an action that only its @bind names.
func looseActions(game Game) (unsent, unread string) {
	if game.Source == "" {
		return "", "" // Go code may send or read any action
	}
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
		handled[system.action] = true
		if system.action != "" && !bound[system.action] {
			unsent = system.action
		}
	}
	for _, b := range game.Bindings {
		if !handled[b.Action] && !quoted[b.Action] {
			unread = b.Action
		}
	}
	return unsent, unread
}
