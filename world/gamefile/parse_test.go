package gamefile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

const sample = `-- @game café
-- @hz 30
-- @size 640 480
-- @players 2 4
-- @bind Space jump land
-- @pointer
-- @setup
CREATE TABLE t(
  v -- mail me @home
);
-- @on jump
INSERT INTO t VALUES ('é
è');
-- @system tick every 2
INSERT INTO t VALUES (rand());
-- @draw
SELECT 'rect' AS shape;
-- @bot every 3
SELECT 'jump' AS action;
`

func play(t *testing.T, file string) string {
	path := filepath.Join(t.TempDir(), "été à deux.sql")
	testkit.Must(t, os.WriteFile(path, []byte(file), 0o600))
	g, err := gamefile.Load(path)
	testkit.Must(t, err)
	w, err := world.New(t.Context(), g, world.Options{})
	testkit.Must(t, err)
	defer w.Close()
	for range 4 {
		testkit.Must(t, w.Step(t.Context(), world.Input{Action: "jump"}))
	}
	settings := fmt.Sprint(g.Hz, g.Width, g.Height, g.MinPlayers, g.MaxPlayers, g.Bindings, g.Pointer)
	return fmt.Sprintln(g.Name, settings, len(g.Draw), len(g.Bots), w.Hash(), g.Identity())
}

func TestFilesAsPeopleSaveThemGiveTheSameGame(t *testing.T) {
	want := play(t, sample)
	testkit.Has(t, want, "café 30 640 480 2 4 [{Space jump land false }] true 1 1")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(sample, "\n", "\r\n"))
		return text
	}
	respaced := strings.NewReplacer("-- @hz ", "\t--@hz\t ", "-- @draw", "  ---\u00a0 @draw  ", "every 2", " every  2 -- slowly")
	for name, file := range map[string]string{
		"CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"), "BOM": "\ufeff" + sample,
		"UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 without a mark": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no mark":     utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"CR CR LF":              strings.ReplaceAll(sample, "\n", "\r\r\n"),
		"two marks":             "\ufeff\ufeff" + sample,
		"Ctrl-Z":                sample + "\x1a",
		"case":                  strings.NewReplacer("@system", "@SYSTEM", "every", "Every", "@hz", "@Hz").Replace(sample),
		"spacing":               respaced.Replace(sample),
		"space at line ends":    strings.NewReplacer("(\n", "( \t\n", "home\n", "home  \n").Replace(sample),
		"title":                 "-- My game, by me@example.org\n/* v2\n-- @hz 1 */\n\n" + sample,
		"no last semicolon":     strings.NewReplacer("action;\n", "action", "rand());", "rand())").Replace(sample),
	} {
		testkit.Equal(t, name, play(t, file), want)
	}
	testkit.Has(t, play(t, "-- @hz 5"), "été à deux 5")
}

func TestBadFilesGetAClearError(t *testing.T) {
	for file, want := range map[string]string{
		"-- @hz 5\n-- @systen a":                  `g.sql:2: unknown directive "@systen"`,
		"-- title\nCREATE TABLE t(v);":            "g.sql:2: this statement is outside any section",
		"-- @system a\n\n-- @system a every 2":    `g.sql:3: system "a" is repeated: the first is on line 1`,
		"-- @hz 5\n-- @hz 6":                      "g.sql:2: @hz is repeated",
		"-- @hz 0":                                "g.sql:1: 0 is out of range",
		"-- @hz 1001":                             "g.sql:1: rate 1001 is out of range",
		"-- @hz fast":                             `g.sql:1: cannot read "@hz fast": write "-- @hz N"`,
		"-- @system a each 2":                     "@system NAME [every N]",
		"-- @players 3 2":                         "g.sql:1: players 3 to 2",
		"-- @bind Spcae jump":                     `g.sql:1: unknown key "Spcae"`,
		"-- @setup\nSELECT 'a;\n-- @draw":         "g.sql:2: this ' opens something that is never closed",
		"-- @setup\nSELECT 'caf\xe9'":             "g.sql:2: this line is not UTF-8",
		"\ufeff-- @setup\nSELECT 'caf\xe9'":       "g.sql:2: this line is not UTF-8",
		"SQLite format 3\x00":                     "not a text file",
		"":                                        "g.sql: the file holds no game",
		strings.Repeat("\n", gamefile.MaxBytes+1): "at most 4 MiB",
	} {
		_, err := gamefile.Parse("g.sql", []byte(file))
		testkit.ErrorHas(t, err, want)
	}
	_, err := gamefile.Parse("g.sql", []byte("\xff\xfe"+strings.Repeat("\x00\x4e", gamefile.MaxBytes/3+1))) // too large only as UTF-8
	testkit.ErrorHas(t, err, "at most 4 MiB")
	_, err = gamefile.Load("absent.sql")
	testkit.Equal(t, "is not found", errors.Is(err, os.ErrNotExist), true)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("\xff\xfe-\x00-\x00@\x00"))
	f.Add([]byte("-- @setup\nCREATE TABLE t(v);CREATE TRIGGER g AFTER UPDATE OF v ON t BEGIN SELECT date(1); END;"))
	f.Fuzz(func(t *testing.T, data []byte) {
		game, err := gamefile.Parse("g.sql", data)
		if err != nil {
			return
		}
		again, err := gamefile.Parse("g.sql", []byte(game.Source))
		if err != nil || again.Identity() != game.Identity() {
			t.Fatalf("a joiner would get another game: %v", err)
		}
		if w, err := world.New(t.Context(), game, world.Options{Limits: world.Limits{TickSteps: 1e5, WorldBytes: 1 << 20}}); err == nil {
			_ = w.Step(t.Context())
			w.Close()
		}
	})
}

func ExampleParse() {
	game, err := gamefile.Parse("count.sql", []byte("-- @hz 10\n-- @setup\nCREATE TABLE score(n);"))
	fmt.Println(game.Name, game.Hz, err)
	// Output: count 10 <nil>
}
