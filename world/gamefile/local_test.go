package gamefile_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

func TestWhatOnePlayerSeesIsNoPartOfTheRules(t *testing.T) {
	const rules = "-- @setup\nCREATE TABLE t(x);\n"
	plain, err := gamefile.Parse("g.sql", []byte(rules))
	testkit.Must(t, err)
	game, err := gamefile.Parse("g.sql", []byte(rules+`-- @map 30 20
-- @control Slowest
-- @hide bars clock
-- @bind Ctrl+Digit1 assign "Make group 1" -- a remark
-- @bind A left stop "Go  left"
-- @bind B "odd"
-- @text Enter say
-- @local
-- @ui assign left
-- @frame
-- @audio
`))
	testkit.Must(t, err)
	testkit.Equal(t, "identity", game.Identity(), plain.Identity())
	testkit.Equal(t, "settings", fmt.Sprint(game.MapWidth, game.MapHeight, game.Control, game.Hide), "30 20slowest{true false true}")
	testkit.Equal(t, "the UI's actions", fmt.Sprint(game.IsUI("assign"), game.IsUI("left"), game.IsUI("stop")), "true true false")
	for i, want := range []world.Binding{
		{Key: "Ctrl+Digit1", Action: "assign", Label: "Make group 1"},
		{Key: "A", Action: "left", Release: "stop", Label: "Go left"},
		{Key: "B", Action: `"odd"`},
		{Key: "Enter", Action: "say", Text: true},
	} {
		testkit.Equal(t, "binding", game.Bindings[i], want)
	}

	for directive, want := range map[string]string{
		"@map 10": "@map W H", "@map 10 2000000000": "use 1 to", "@control nobody": "use anyone, host or slowest", "@control": "@control anyone",
		"@hide menu": "@hide bars", "@ui": "@ui ACTION", "@frame every 2": "@frame", "@text Enter": "@text KEY ACTION",
		"@text Enter say stop": "@text KEY ACTION", `@bind A left "never closed at all`: "@bind KEY ACTION",
	} {
		_, err := gamefile.Parse("g.sql", []byte(rules+"-- "+directive))
		testkit.ErrorHas(t, err, "g.sql:3", want)
	}
}
