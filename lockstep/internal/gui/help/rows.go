package help

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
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

// viewHelp says how to zoom, pan and inspect with what the game has left free.
func viewHelp(b *input.Bindings, s *scene.Scene) []helpRow {
	rows := []helpRow{headingRow("VIEW")}
	key, modifier := b.ViewKey()
	if !b.Has(input.WheelUp) && !b.Has(input.WheelDown) {
		rows = append(rows, keyRow("Zoom", "Wheel"))
	} else if modifier != 0 {
		rows = append(rows, keyRow("Zoom", s.Layout.Label(key)+"+Wheel"))
	}
	var ways []string // each goes before "drag" or "click"
	switch {
	case !b.Has(input.MouseLeft):
		ways = []string{""}
	case !b.Has(input.MouseRight):
		ways = []string{"right "}
	default:
		if modifier != 0 {
			ways = append(ways, s.Layout.Label(key)+"+")
		}
		if !b.Has(input.MouseMiddle) {
			ways = append(ways, "middle ")
		}
	}
	for _, way := range ways {
		rows = append(rows, keyRow("Pan", format.Sentence(way+"drag")))
		if !s.Game.Hide.Inspector {
			rows = append(rows, keyRow("Inspect an entity", format.Sentence(way+"click")))
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return rows
}

// gameHelp lists a game's bindings. Those with one label share a row, and one without takes that of its action.
func gameHelp(list []world.Binding, s *scene.Scene) []helpRow {
	var labels []string
	chords := map[string][]input.Chord{}
	for _, b := range list {
		labelsItsAction := func(other world.Binding) bool { return other.Action == b.Action && other.Label != "" }
		if i := slices.IndexFunc(list, labelsItsAction); i >= 0 && b.Label == "" {
			b.Label = list[i].Label
		}
		label := input.BindingLabel(b)
		if chords[label] == nil {
			labels = append(labels, label)
		}
		if c, _ := input.ParseChord(b.Key); !slices.Contains(chords[label], c) {
			chords[label] = append(chords[label], c)
		}
	}
	if len(labels) == 0 {
		return nil
	}
	rows := []helpRow{headingRow(strings.ToUpper(s.Game.Name))}
	for _, label := range labels {
		rows = append(rows, keyRow(label, keycaps(chords[label], s.Layout)...))
	}
	return rows
}

// keycaps names some chords. Three or more digits or function keys in a row share a cap, as in Ctrl+1–9.
func keycaps(chords []input.Chord, l input.Layout) (caps []string) {
	for len(chords) > 0 {
		first := chords[0]
		run := 1
		for run < len(chords) && isNumbered(first.Key) && isNumbered(chords[run].Key) &&
			chords[run] == (input.Chord{Key: first.Key + ebiten.Key(run), With: first.With}) {
			run++
		}
		label := l.ChordLabel(first)
		if run >= 3 {
			label += "–" + l.Label(chords[run-1].Key)
		} else {
			run = 1
		}
		caps, chords = append(caps, label), chords[run:]
	}
	return caps
}

func isNumbered(key ebiten.Key) bool {
	return input.IsDigit(key) || key >= ebiten.KeyF1 && key <= ebiten.KeyF24
}

func shortcutHelp(b *input.Bindings, s *scene.Scene) []helpRow {
	rows := []helpRow{headingRow("CLOCK AND WINDOW")}
	for text, keys := range shortcuts.Free(b, s) {
		rows = append(rows, keyRow(text, keys...))
	}
	return rows
}
