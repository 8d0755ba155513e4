package world

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

var shapeColumns = strings.Fields("shape id x y w h r color text screen action data image frame angle stroke align background entity")

var soundColumns = strings.Fields("sound volume x y loop id")

// Lint warns of what is legal in the game but probably mistyped.
// Call it right after [New], which has prepared all of the game's SQL. Call it again after
// some ticks for what it says of components and of shapes' values, which it knows only once they are used.
func (w *World) Lint() []string {
	warnings := append(w.strayColumns(), w.structs.Conversions()...)
	unsent, unread := looseActions(w.game, w.sendsByItself())
	if unsent != "" && unread != "" {
		const warning = "no key sends %q, and nothing reads the bound action %q: is one of them misspelt?"
		warnings = append(warnings, fmt.Sprintf(warning, unsent, unread))
	}
	return warnings
}

func (w *World) strayColumns() (warnings []string) {
	find := func(queries []queryOutline, known []string, warning string) {
		for _, query := range queries {
			for _, column := range query.columns {
				if !slices.Contains(known, strings.ToLower(column)) {
					warnings = append(warnings, fmt.Sprintf(warning, w.game.where(query.line), column, strings.Join(known, ", ")))
				}
			}
		}
	}
	find(w.drawn, shapeColumns, "the drawing on %s ignores its column %q: a shape has %s")
	find(w.heard, soundColumns, "the audio on %s ignores its column %q: a sound has %s")
	for _, m := range w.ignored {
		const warning = "the drawing on %s ignores its column %q where that is not %s"
		warnings = append(warnings, fmt.Sprintf(warning, w.game.where(m.line), m.column, m.want))
	}
	return warnings
}

// sendsByItself reports whether something other than a key may send an action: a button, a bot, or a peer's own SQL.
func (w *World) sendsByItself() bool {
	inGo := func(d Drawing) bool { return d.run != nil }
	hasButtons := func(query queryOutline) bool { return columnIndex(query.columns, "action") >= 0 }
	return slices.ContainsFunc(w.game.Draw, inGo) || slices.ContainsFunc(w.drawn, hasButtons) ||
		len(w.bots) > 0 || len(w.game.UI) > 0 || len(w.game.Frame) > 0
}

// looseActions finds an @on or a @ui that nothing sends, and an action that only its @bind names.
// A game that sends by itself may send any of its texts.
func looseActions(game Game, sendsByItself bool) (unsent, unread string) {
	if game.Source == "" {
		return "", "" // Go code may send or read any action
	}
	var texts []string
	for token := range sqltext.Tokens(game.Source) {
		if token.Kind == sqltext.String {
			texts = append(texts, token.Unquoted())
		}
	}
	named := func(action string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return mayMean(text, action) })
	}
	bound, handled := map[string]bool{}, map[string]bool{}
	for _, b := range game.Bindings {
		bound[b.Action], bound[b.Release] = true, true
	}
	var answered []string
	for _, system := range game.Systems {
		answered = append(answered, system.action)
	}
	for _, ui := range game.UI {
		answered = append(answered, ui.actions...)
	}
	for _, action := range answered {
		handled[action] = true
		sent := bound[action] || sendsByItself && named(action)
		if action != "" && !sent {
			unsent = action
		}
	}
	for _, b := range game.Bindings {
		if !handled[b.Action] && !named(b.Action) {
			unread = b.Action
		}
	}
	return unsent, unread
}

var likeAsGlob = strings.NewReplacer("%", "*", "_", "?")

// mayMean reports whether a string in SQL may stand for an action: whole, as a part to add to or to cut off, or as a pattern.
func mayMean(text, action string) bool {
	const shortestPart = 3
	if len(text) >= min(shortestPart, len(action)) && (strings.HasPrefix(action, text) || strings.HasSuffix(action, text)) {
		return true
	}
	globs, _ := path.Match(text, action)
	likes, _ := path.Match(likeAsGlob.Replace(sqltext.Fold(text)), sqltext.Fold(action))
	return (globs || likes) && strings.Trim(text, "%*_?") != "" // a lone % is more likely a unit
}
