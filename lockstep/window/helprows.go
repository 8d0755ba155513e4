package window

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/window/internal/format"
)

// helpRow is a heading, or says what some keys do.
type helpRow struct {
	heading bool
	keys    []string
	text    string
}

func headingRow(text string) helpRow             { return helpRow{heading: true, text: text} }
func keyRow(text string, keys ...string) helpRow { return helpRow{keys: keys, text: text} }

// shortcutHelp lists the shortcuts, each by the first of its keys that the game has left free.
func shortcutHelp(b *bindings, s *scene) []helpRow {
	isFree := func(key ebiten.Key) bool { return !b.has(key) }
	rows := []helpRow{headingRow("CLOCK AND WINDOW")}
	for _, group := range shortcutGroups {
		var labels []string
		for _, sc := range group.shortcuts {
			if i := slices.IndexFunc(sc.keys, isFree); i >= 0 {
				labels = append(labels, keyLabel(sc.keys[i]))
			}
		}
		if group.appliesTo(s) && len(labels) > 0 {
			rows = append(rows, keyRow(group.help, labels...))
		}
	}
	return rows
}

// viewHelp says how to zoom, pan and inspect with the buttons that the game has left free.
func viewHelp(b *bindings) []helpRow {
	const pan, inspect = "Pan", "Inspect an entity"
	rows := []helpRow{headingRow("VIEW"), keyRow("Zoom", "Wheel")}
	switch {
	case !b.has(mouseLeft):
		return append(rows, keyRow(pan, "Drag"), keyRow(inspect, "Click"))
	case !b.has(mouseRight):
		return append(rows, keyRow(pan, "Right drag"), keyRow(inspect, "Right click"))
	}
	if key, found := b.viewKey(); found {
		rows = append(rows, keyRow(pan, keyLabel(key), "Drag"), keyRow(inspect, keyLabel(key), "Click"))
	}
	return append(rows, keyRow(pan, "Middle drag"), keyRow(inspect, "Middle click"))
}

// gameHelp lists a player's actions, each with all its keys.
func gameHelp(s *scene) []helpRow {
	if !s.seated() || len(s.game.Bindings) == 0 {
		return nil
	}
	var rows []helpRow
	for _, b := range s.game.Bindings {
		text := format.Sentence(strings.ReplaceAll(b.Action, "_", " "))
		label := format.Sentence(b.Key)
		if keys := keysNamed(b.Key); len(keys) == 1 {
			label = keyLabel(keys[0])
		}
		if i := slices.IndexFunc(rows, func(row helpRow) bool { return row.text == text }); i >= 0 {
			rows[i].keys = append(rows[i].keys, label)
		} else {
			rows = append(rows, keyRow(text, label))
		}
	}
	return slices.Insert(rows, 0, headingRow(strings.ToUpper(s.game.Name)))
}
