package world

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/internal/keys"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// DefaultHz is the rate of a game that names none.
const DefaultHz = 60

const (
	defaultWidth  = 1280
	defaultHeight = 720
	maxSize       = 1_000_000
	maxMapSize    = 1_000_000_000
	maxSystems    = 1000
	maxNameBytes  = 128
)

// Game is the definition of a game. It holds no state, so any number of worlds may share one.
type Game struct {
	Name string
	// Version keeps apart peers and recordings whose Go code differs. Change it
	// whenever a Go system's results change; a change to SQL is noticed by itself.
	// Saves can be upgraded to a higher one, if both are whole numbers. Empty counts as 1.
	Version string
	// Hz is the number of ticks in a second, from 1 to 1000. The default is 60.
	Hz int
	// Width and Height are the area that the window shows. The default is 1280 by 720.
	Width, Height int
	// MapWidth and MapHeight, if set, are the whole world, within which the camera stays.
	MapWidth, MapHeight int
	// Hide takes parts of the window away, for a game with a look of its own.
	Hide Hidden
	// Control is the host's default for who may set the clock: "anyone", "host" or "slowest".
	Control string
	// MinPlayers and MaxPlayers are the host's defaults for how many players to wait for and to admit.
	MinPlayers, MaxPlayers int
	Bindings               []Binding
	// Pointer shares each player's pointer in the table of that name.
	Pointer bool
	// Predict draws the world as it will be once this peer's own inputs have arrived. It is no part of the rules.
	Predict bool

	// Setup is SQL that runs once: tables, indexes, views, triggers and first rows.
	Setup string
	// Data is SQL that runs after Setup, and again after every upgrade: the game's constants.
	Data string
	// Init, if set, runs once after both.
	Init func(*Ctx) error
	// Systems run in order on each tick.
	Systems []System
	// Draw is painted in order.
	Draw []Drawing
	// Bots together play for one player.
	Bots []Bot

	// Local is SQL that runs once on each peer: the tables of its database local, and TEMP views.
	Local string
	// UI and Frame write that database. No system can see it.
	UI    []UI
	Frame []FrameSystem
	// Audio is played after each tick.
	Audio []Audio
	// Assets are the game's images, sounds and font. Those without content are read from Files, such as an [embed.FS].
	Assets []asset.Asset
	Files  fs.FS

	// Migrations take the worlds of earlier versions to this one.
	Migrations []Migration
	// Assertions must hold at the end of every tick. Only checks and a host that debugs look.
	Assertions []Assertion
	// Tests are for "check test", and for package check.
	Tests []Test

	// File names the game's file in errors, and Source is its text, with all that it includes,
	// which a host sends to joiners. Package gamefile sets both, and Origins.
	File, Source string
	Origins      []Origin
}

// VersionNumber reads the version. One that is neither empty nor a whole number is not ordered.
func (g Game) VersionNumber() (number int, ordered bool) {
	n, err := strconv.ParseUint(cmp.Or(g.Version, "1"), 10, 63)
	return int(n), err == nil
}

// Binding makes a key or a mouse button send inputs.
type Binding struct {
	// Key is an Ebitengine key name, or one such as MouseLeft, WheelUp or GamepadA, with any modifiers before it: Ctrl+Digit1.
	Key string
	// Action is sent on a press, and held until the key is let go.
	Action string
	// Release, if set, is sent when the key is let go.
	Release string
	// Text makes the key open a text field instead, which gives Action with the text as its data.
	Text bool
	// Label is what the help says. The default is made from Action.
	Label string
}

// Hidden lists the parts of the window that a game can do without.
type Hidden struct {
	// Bars are those above and below the game.
	Bars      bool
	Inspector bool
	// ClockKeys are the window's own keys that pause, step and set the speed.
	ClockKeys bool
}

// WithDefaults fills in the rate and the size.
func (g Game) WithDefaults() Game {
	g.Hz = cmp.Or(g.Hz, DefaultHz)
	g.Width = cmp.Or(g.Width, defaultWidth)
	g.Height = cmp.Or(g.Height, defaultHeight)
	return g
}

// Validate checks all of a game but its SQL, which [New] checks.
func (g Game) Validate() error {
	g = g.WithDefaults()
	_, badRate := clock.New(g.Hz)
	errs := []error{checkName("a game's name", g.Name), badRate}
	if g.Version != "" {
		errs = append(errs, checkName("a game's version", g.Version))
	}
	if min(g.Width, g.Height) < 1 || max(g.Width, g.Height) > maxSize {
		errs = append(errs, fmt.Errorf("size %d by %d: use 1 to %d", g.Width, g.Height, maxSize))
	}
	if (g.MapWidth != 0 || g.MapHeight != 0) && (min(g.MapWidth, g.MapHeight) < 1 || max(g.MapWidth, g.MapHeight) > maxMapSize) {
		errs = append(errs, fmt.Errorf("map %d by %d: use 1 to %d", g.MapWidth, g.MapHeight, maxMapSize))
	}
	if !slices.Contains([]string{"", "anyone", "host", "slowest"}, g.Control) {
		errs = append(errs, fmt.Errorf("unknown control %.40q: use anyone, host or slowest", g.Control))
	}
	for _, ui := range g.UI {
		if len(ui.actions) == 0 {
			errs = append(errs, errors.New("a UI has no action"))
		}
		for _, action := range ui.actions {
			errs = append(errs, checkName("an action", action))
		}
	}
	if min(g.MinPlayers, g.MaxPlayers) < 0 || g.MaxPlayers > 0 && g.MinPlayers > g.MaxPlayers {
		errs = append(errs, fmt.Errorf("players %d to %d: the least must be from 0 to the most", g.MinPlayers, g.MaxPlayers))
	}
	for _, b := range g.Bindings {
		errs = append(errs, b.check())
	}
	if len(g.Systems) > maxSystems {
		errs = append(errs, fmt.Errorf("%d systems: the limit is %d", len(g.Systems), maxSystems))
	}
	named := map[string]bool{}
	for _, s := range g.Systems {
		if named[s.name] {
			errs = append(errs, fmt.Errorf("two systems are named %q: rename one", s.name))
		}
		named[s.name] = true
		errs = append(errs, s.check())
	}
	for _, b := range g.Bots {
		_, badInterval := clock.Spread(b.every)
		errs = append(errs, badInterval)
	}
	for _, a := range g.Assertions {
		errs = append(errs, checkName("an assertion's name", a.name))
	}
	for _, t := range g.Tests {
		errs = append(errs, checkName("a test's name", t.Name))
	}
	errs = append(errs, g.checkAssets())
	if err := cmp.Or(errs...); err != nil {
		return &Error{File: g.File, Err: err}
	}
	return nil
}

func (b Binding) check() error {
	if !keys.Known(b.Key) {
		return fmt.Errorf("unknown key %q: use a name such as A, Digit1, ArrowUp, Ctrl+Space, MouseLeft, WheelUp or GamepadA", b.Key)
	}
	return cmp.Or(checkName("an action", b.Action), checkName("an action", cmp.Or(b.Release, b.Action)),
		checkName("a label", cmp.Or(b.Label, b.Action)))
}

func checkName(what, name string) error {
	switch {
	case name == "":
		return errors.New(what + " is missing")
	case len(name) > maxNameBytes:
		return fmt.Errorf("%s has %d bytes: the limit is %d", what, len(name), maxNameBytes)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%s %q holds a control character", what, name)
	}
	return nil
}

// Identity describes the rules, one to a line. Two peers, or a peer and a
// recording, play the same game when theirs are equal. It leaves out drawing, sound,
// each peer's own state, bots, bindings, migrations, assertions, tests, and the comments and spacing of SQL.
func (g Game) Identity() string {
	var lines, order strings.Builder
	for _, s := range g.Systems {
		fmt.Fprintf(&order, " %q", s.name)
		fmt.Fprintf(&lines, "interval of system %q\t%d\nSQL of system %q\t%s\n", s.name, s.every, s.name, digest(s.sql, true))
	}
	if len(sqltext.Split(g.Data)) > 0 {
		fmt.Fprintf(&lines, "data SQL\t%s\n", digest(g.Data, false))
	}
	return fmt.Sprintf("name\t%s\nversion\t%q\nrate\t%d\nsharing of pointers\t%v\nsetup SQL\t%s\norder of systems\t%s\n%s",
		g.Name, g.Version, g.WithDefaults().Hz, g.Pointer, digest(g.Setup, false), strings.TrimSpace(order.String()), &lines)
}

// digest ignores spacing and comments, except in a system's changes to the schema, which is hashed as it is written.
func digest(sql string, isSystem bool) string {
	h := xxh3.New()
	for _, st := range sqltext.Split(sql) {
		code := sqltext.Code(st.Text)
		if isSystem && (code[0].Is("create") || code[0].Is("alter")) {
			_, _ = h.WriteString(st.Text)
		}
		for _, token := range code {
			_, _ = h.WriteString(token.Text + "\x00")
		}
		_, _ = h.WriteString(";")
	}
	return fmt.Sprintf("#%016x", h.Sum64())
}
