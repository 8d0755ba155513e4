package world_test

import (
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestLint(t *testing.T) {
	const (
		misspelt = "-- @bind A jmup\n-- @on jump\nSELECT 1;\n"
		stray    = `the drawing on line 3 ignores its column "colour": a shape has ` +
			`shape, id, x, y, w, h, r, color, text, screen, action, data, image, frame, angle, stroke, align, background, entity`
	)
	for file, want := range map[string]string{
		"-- @draw\n\nSELECT 'rect' AS shape, 1 AS colour": stray,

		misspelt: `no key sends "jump", and nothing reads the bound action "jmup": is one of them misspelt?`,

		"-- @bind I bag\n-- @ui bagg\nSELECT 1": `no key sends "bagg", and nothing reads the bound action "bag": is one of them misspelt?`,
		"-- @audio\nSELECT NULL AS sound, 1 AS looping": `the audio on line 2 ignores its column "looping": ` +
			`a sound has sound, volume, x, y, loop, id`,

		// Without a button or a bot, no text can send an action.
		misspelt + "-- @draw\nSELECT 'text' AS shape, 'jump' AS text": `no key sends "jump", ` +
			`and nothing reads the bound action "jmup": is one of them misspelt?`,

		"-- @draw\nSELECT 'rect' AS shape, 1 AS X":                          "",
		"-- @system s\nSELECT 1 AS colour":                                  "",
		"-- @system s\nSELECT 1 AS shape, 1 AS colour":                      "",
		"-- @hz 5\n-- @bind A jump":                                         "",
		"-- @on jump\nSELECT 1":                                             "",
		"-- @bind A aim jump\n-- @on jump\nSELECT 1":                        "",
		misspelt + "-- @on jmup\nSELECT 1":                                  "",
		misspelt + "-- @system s\nSELECT 1 FROM held WHERE action = 'jmup'": "",

		"-- @bind A wave\n-- @on buy\nSELECT 1;\n-- @draw\nSELECT 'rect' AS shape, 'buy' AS action": "",
		"-- @bind A wave\n-- @on buy\nSELECT 1;\n-- @bot\nSELECT 'buy' AS action":                   "",
		"-- @bind A wave\n-- @on buy_2\nSELECT 1;\n-- @bot\nSELECT 'buy_' || 2 AS action":           "",
		misspelt + "-- @system s\nSELECT 1 FROM held WHERE action GLOB 'j[m]*'":                     "",
		misspelt + "-- @system s\nSELECT 1 FROM held WHERE action LIKE 'JM%'":                       "",
		misspelt + "-- @system s\nSELECT '%' FROM held WHERE action GLOB 'x*'": `no key sends "jump", ` +
			`and nothing reads the bound action "jmup": is one of them misspelt?`,
	} {
		testkit.Equal(t, file, strings.Join(fromFile(t, file).Lint(), "\n"), want)
	}
}

func TestLintLeavesTheActionsOfAGameInGoAlone(t *testing.T) {
	game := world.Game{Name: "g", Bindings: []world.Binding{{Key: "A", Action: "jmup"}}, Systems: []world.System{world.On("jump", "SELECT 1")}}
	w, err := world.New(background, game, world.Options{})
	must(t, err)
	defer w.Close()
	testkit.Equal(t, "warnings", len(w.Lint()), 0)
}
