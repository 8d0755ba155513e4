package gui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/world"
)

// helpRow is a heading, or says what some keys do.
type helpRow struct {
	heading bool
	keys    []string
	text    string
}

func headingRow(text string) helpRow             { return helpRow{heading: true, text: text} }
func keyRow(text string, keys ...string) helpRow { return helpRow{keys: keys, text: text} }

// shortcutHelp lists the shortcuts that the game has left free.
func shortcutHelp(b *bindings, s *scene) []helpRow {
	rows := []helpRow{headingRow("CLOCK AND WINDOW")}
	for _, group := range shortcutGroups {
		var labels []string
		for _, sc := range group.shortcuts {
			if label, free := sc.label(b, s.layout); free {
				labels = append(labels, label)
			}
		}
		if group.appliesTo(s) && len(labels) > 0 {
			rows = append(rows, keyRow(group.help, labels...))
		}
	}
	return rows
}

// label names the shortcut's symbol, or else the first of its keys, that the game has left free.
func (sc shortcut) label(b *bindings, l layout) (label string, free bool) {
	symbolTaken := sc.symbols == ""
	for key, typed := range l {
		symbolTaken = symbolTaken || sc.hasSymbol(typed) && b.has(key)
	}
	if !symbolTaken {
		return strings.ReplaceAll(sc.symbols[:1], "-", "−"), true
	}
	if i := slices.IndexFunc(sc.keys, func(key ebiten.Key) bool { return !b.has(key) }); i >= 0 {
		return l.label(sc.keys[i]), true
	}
	return "", false
}

// viewHelp says how to zoom, pan and inspect with what the game has left free.
func viewHelp(b *bindings, s *scene) []helpRow {
	rows := []helpRow{headingRow("VIEW")}
	key, modifier := b.viewKey()
	if !b.has(wheelUp) && !b.has(wheelDown) {
		rows = append(rows, keyRow("Zoom", "Wheel"))
	} else if modifier != 0 {
		rows = append(rows, keyRow("Zoom", s.layout.label(key)+"+Wheel"))
	}
	var ways []string // each goes before "drag" or "click"
	switch {
	case !b.has(mouseLeft):
		ways = []string{""}
	case !b.has(mouseRight):
		ways = []string{"right "}
	default:
		if modifier != 0 {
			ways = append(ways, s.layout.label(key)+"+")
		}
		if !b.has(mouseMiddle) {
			ways = append(ways, "middle ")
		}
	}
	for _, way := range ways {
		rows = append(rows, keyRow("Pan", format.Sentence(way+"drag")))
		if !s.game.Hide.Inspector {
			rows = append(rows, keyRow("Inspect an entity", format.Sentence(way+"click")))
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return rows
}

func bindingLabel(b world.Binding) string {
	return cmp.Or(b.Label, format.Sentence(strings.ReplaceAll(b.Action, "_", " ")))
}

// gameHelp lists a game's bindings. Those with one label share a row, and one without takes that of its action.
func gameHelp(list []world.Binding, s *scene) []helpRow {
	var labels []string
	chords := map[string][]chord{}
	for _, b := range list {
		labelsItsAction := func(other world.Binding) bool { return other.Action == b.Action && other.Label != "" }
		if i := slices.IndexFunc(list, labelsItsAction); i >= 0 && b.Label == "" {
			b.Label = list[i].Label
		}
		label := bindingLabel(b)
		if chords[label] == nil {
			labels = append(labels, label)
		}
		if c, _ := parseChord(b.Key); !slices.Contains(chords[label], c) {
			chords[label] = append(chords[label], c)
		}
	}
	if len(labels) == 0 {
		return nil
	}
	rows := []helpRow{headingRow(strings.ToUpper(s.game.Name))}
	for _, label := range labels {
		rows = append(rows, keyRow(label, keycaps(chords[label], s.layout)...))
	}
	return rows
}

// keycaps names some chords. Three or more digits or function keys in a row share a cap, as in Ctrl+1–9.
func keycaps(chords []chord, l layout) (caps []string) {
	for len(chords) > 0 {
		first := chords[0]
		run := 1
		for run < len(chords) && isNumbered(first.key) && isNumbered(chords[run].key) &&
			chords[run] == (chord{key: first.key + ebiten.Key(run), with: first.with}) {
			run++
		}
		label := l.chordLabel(first)
		if run >= 3 {
			label += "–" + l.label(chords[run-1].key)
		} else {
			run = 1
		}
		caps, chords = append(caps, label), chords[run:]
	}
	return caps
}

func isNumbered(key ebiten.Key) bool {
	return isDigit(key) || key >= ebiten.KeyF1 && key <= ebiten.KeyF24
}
