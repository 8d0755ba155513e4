package gamefile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// folder makes a working folder with the files in its subfolder "g".
func folder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		path := filepath.Join("g", name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func TestIncludedFilesAreOneGameThatTravelsAsOneText(t *testing.T) {
	folder(t, map[string]string{
		"main.sql":           "-- @setup\nCREATE TABLE t(x);\n-- @include rules\\my moves.sql -- a remark\n-- @system last\nSELECT 3",
		"rules/my moves.sql": "\ufeff-- @system first\r\nSELECT 1\r\n-- @include \"./more.sql\"\r\n-- @on go\r\nSELECT nope -- no line end",
		"more.sql":           "-- @system second\nSELECT '\n-- @include not.sql\n'",
	})
	game, err := gamefile.Load("g/main.sql")
	testkit.Must(t, err)
	var names []string
	for _, system := range game.Systems {
		names = append(names, system.Name())
	}
	testkit.Equal(t, "systems", fmt.Sprint(names), "[first second on go last]")
	testkit.Equal(t, "files", fmt.Sprint(gamefile.Files("g/main.sql")), "[g/main.sql g/rules/my moves.sql g/more.sql]")
	_, err = world.New(t.Context(), game, world.Options{})
	testkit.ErrorHas(t, err, `g/rules/my moves.sql:5: system "on go"`)

	sent, err := gamefile.Parse("main.sql", []byte(game.Source))
	testkit.Must(t, err)
	testkit.Equal(t, "identity", sent.Identity(), game.Identity())
	testkit.Equal(t, "source", sent.Source, game.Source)
	file, line := sent.Place(strings.Count(sent.Source, "\n") + 1)
	testkit.Equal(t, "its last line", fmt.Sprint(file, ":", line), "main.sql:5")

	embedded, err := gamefile.LoadFS(os.DirFS("."), "g/main.sql")
	testkit.Must(t, err)
	testkit.Equal(t, "from a file system", embedded.Source, game.Source)
}

func TestABadIncludeNamesItsFileItsLineAndItsCause(t *testing.T) {
	for included, want := range map[string]string{
		"\n-- @include main.sql":    "g/a.sql:2: cannot include main.sql: that is a cycle, main.sql > a.sql > main.sql",
		"-- @include gone.sql":      "g/a.sql:1: cannot include gone.sql: there is no such file",
		"-- @include ../secret.sql": "g/a.sql:1: cannot include ../secret.sql: the path must be from the game's folder",
		"-- @include /etc/passwd":   "stay beneath it",
		`-- @include C:\secret.sql`: "stay beneath it",
		"-- @include link.sql":      "cannot include link.sql: path escapes",
		"-- @include .":             "is a directory",
		"-- @include":               `write "-- @include FILE"`,
		"SELECT 1":                  "g/a.sql:1: this statement is outside any section",
		"-- @setup":                 "g/main.sql:4: this statement is outside any section",
		"-- @setup\nSELECT 'open":   "g/a.sql:2: this ' opens something",
		"\n\n\xff":                  "g/a.sql:3: this line is not UTF-8",
		"-- @hz 6":                  "g/a.sql:1: @hz is repeated: the first is on line 1 of g/main.sql",
		strings.Repeat("-- @include empty.sql\n", 1000): "at most 1000 @include",
		strings.Repeat("-- @include large.sql\n", 5):    "at most 4 MiB",
	} {
		folder(t, map[string]string{
			"main.sql": "-- @hz 5\n-- @setup\n-- @include a.sql\nSELECT 1", "a.sql": included,
			"../secret.sql": "-- @setup", "empty.sql": "", "large.sql": strings.Repeat(" ", 1<<20),
		})
		testkit.Must(t, os.Symlink("../secret.sql", "g/link.sql"))
		_, err := gamefile.Load("g/main.sql")
		testkit.ErrorHas(t, err, want)
	}
}

func TestAGameThatCameAsTextReadsNoFile(t *testing.T) {
	folder(t, map[string]string{"a.sql": "-- @setup"})
	_, err := gamefile.Parse("g/main.sql", []byte("-- @include a.sql"))
	testkit.ErrorHas(t, err, "this game has no folder")
}

func TestTheStepsOfATest(t *testing.T) {
	game, err := gamefile.Parse("g.sql", []byte(`-- @test a b
		SELECT 1;
		-- @input 2 say 1 -2.5 two  words
		-- @hold 1 left
		-- @run 3
		-- @expect 2
		SELECT 2`))
	testkit.Must(t, err)
	steps := game.Tests[0].Steps
	testkit.Equal(t, "name", game.Tests[0].Name, "a b")
	testkit.Has(t, steps[0].Do, "SELECT 1")
	testkit.Equal(t, "input", *steps[1].Input, world.Input{Player: 2, Action: "say", X: 1, Y: -2.5, Data: "two  words"})
	testkit.Equal(t, "hold", *steps[2].Input, world.Input{Kind: world.Press, Player: 1, Action: "left", NoX: true, NoY: true})
	testkit.Equal(t, "ticks and player", fmt.Sprint(steps[3].Run, steps[4].Player), "3 2")

	for file, want := range map[string]string{
		"-- @run 1":                          "g.sql:1: @run is outside any test",
		"-- @test a\n-- @hz 5\n-- @run 1":    "g.sql:3: @run is outside any test",
		"-- @test a\n-- @hz 5\nSELECT 1":     "g.sql:3: this statement is outside any section",
		"-- @test a\n-- @run 1\nSELECT 1":    `put a line "-- @do" or "-- @expect"`,
		"-- @test a\n-- @input jump":         "@input PLAYER ACTION",
		"-- @test a\n-- @input 1 jump 4":     "@input PLAYER ACTION",
		"-- @test a\n-- @input 1 jump 4 NaN": "finite",
		"-- @test a\n-- @expect 1025":        "out of range",
		"-- @test a\n-- @test a":             `test "a" is repeated`,
		"-- @version two":                    "@version N",
	} {
		_, err := gamefile.Parse("g.sql", []byte(file))
		testkit.ErrorHas(t, err, want)
	}
}

func TestADirectiveWithoutItsAtSignGetsAWarningAndProseDoesNot(t *testing.T) {
	for comment, warns := range map[string]bool{
		"-- system fly": true, "--SYSTEM fly every 3": true, "-- on jump": true, "-- draw": true, "-- bind A left": true, "-- hz 30": true,
		"-- include rules.sql": true, "-- assert solvent": true, "-- ui select": true, "-- ui comes last": false,
		"-- System overview": false, "-- system of a down": false, "-- setup": false, "-- game over": false, "-- on the left": false,
		"-- include walls": false, "-- run 5": false, "SELECT 1; -- system fly": false, "/* system fly */": false,
	} {
		game, err := gamefile.Parse("g.sql", []byte("-- @setup\nSELECT 1;\n"+comment))
		testkit.Must(t, err)
		warnings := gamefile.Lint(game)
		testkit.Equal(t, comment, len(warnings) > 0, warns)
		if warns {
			testkit.Has(t, warnings[0], "g.sql:3: ", `write "-- @`)
		}
	}
}
