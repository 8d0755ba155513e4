package window_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const ringColor, buttonColor = "#e8edf4", "#232b39"

// control is a point on the upper edge of one, in a window of 640 by playHeight.
type control struct {
	X, Y int
	// isOption marks one of a list. The ring above it may be that of the one before, so its own edge must be lit too.
	isOption bool
}

func option(x, y int) control { return control{X: x, Y: y, isOption: true} }

var (
	hostTab, joinTab, savesTab = option(90, 72), option(90, 112), option(90, 152)
	firstGame                  = option(250, 96)
	// mainButton hosts, joins or loads.
	mainButton, watchButton  = control{X: 580, Y: 388}, control{X: 490, Y: 388}
	inviteField, pasteButton = control{X: 300, Y: 96}, control{X: 570, Y: 96}
	firstSave, secondSave    = option(400, 68), option(400, 124)
	menuButton               = control{X: 484, Y: 6}
	// These are on the sheet of a host, and then on its question.
	backButton, copyButton  = control{X: 70, Y: 297}, control{X: 330, Y: 297}
	saveButton, leaveButton = control{X: 420, Y: 297}, control{X: 540, Y: 297}
	stayButton, endButton   = control{X: 70, Y: 261}, control{X: 550, Y: 261}
)

// menuWindow counts y from the top of the window.
type menuWindow struct{ *window }

func (d *desktop) placeMenu(left int) menuWindow {
	w := menuWindow{d.place("^Menu", left, playHeight)}
	w.top = 0
	w.focusIsOn("the first tab", hostTab)
	return w
}

func (w menuWindow) press(c control) {
	w.t.Helper()
	w.click(leftButton, c.X, c.Y+10)
}

func (w menuWindow) focusIsOn(what string, c control) {
	w.t.Helper()
	if c.isOption {
		w.shows("the choice of "+what, c.X, c.Y, activeColor)
	}
	w.shows("the focus on "+what, c.X, c.Y-2, ringColor)
}

func (w menuWindow) hasFill(what string, c control, color string) {
	w.t.Helper()
	w.shows(what, c.X, c.Y+3, color)
}

// keyTo waits for each key to act, since those of one frame have no order.
func (w menuWindow) keyTo(key, what string, c control) {
	w.t.Helper()
	w.key(key)
	w.focusIsOn(what, c)
}

func (w menuWindow) untilCalled(title string) {
	w.t.Helper()
	until(w.t, func() (wrong string) {
		if got, _ := w.xdotool("getwindowname %s", w.id); got != title {
			return fmt.Sprintf("the window is called %q, want %q", got, title)
		}
		return ""
	})
}

// untilListed waits for the top bar to have a second player, whose colour is bob's.
func (w menuWindow) untilListed() {
	w.t.Helper()
	until(w.t, func() (wrong string) {
		for x := range windowWidth / 2 {
			if w.pixel(w.left+x, topBar/2) == bobColor {
				return ""
			}
		}
		return "the top bar has no second player"
	})
}

func untilSaved(t *testing.T, m *harness.Machine) (path string) {
	until(t, func() (wrong string) {
		paths, _ := filepath.Glob(filepath.Join(m.Dir, "tickbase/saves/*.tick"))
		if len(paths) != 1 {
			return fmt.Sprint("the saves are ", paths)
		}
		path = paths[0]
		return ""
	})
	return path
}

// startWithNoArgument keeps the host to loopback by a remembered setting.
func startWithNoArgument(t *testing.T, d *desktop, name string) (*harness.Machine, *harness.Piped) {
	m := machineOn(t, d.display)
	m.WriteFile("tickbase/menu.json", fmt.Sprintf(`{"name": %q, "listen": "127.0.0.1:0"}`, name))
	return m, m.StartPiped("tickbase")
}

func TestTheMouseAloneHostsCopiesJoinsSavesAndLoads(t *testing.T) {
	d := newDesktop(t)
	adasMachine, adaSays := startWithNoArgument(t, d, "ada")
	ada := d.placeMenu(0)
	ada.press(mainButton)
	adaSays.Line("listening on 127.0.0.1:")
	ada.untilCalled("colony - ada - Tickbase")
	ada.hasFill("the bar", menuButton, buttonColor)
	ada.press(menuButton)
	ada.focusIsOn("Back", backButton)
	ada.press(copyButton)
	ada.focusIsOn("Copy invite", copyButton)

	_, bobSays := startWithNoArgument(t, d, "bob")
	bob := d.placeMenu(windowWidth)
	bob.press(joinTab)
	bob.focusIsOn("Join", joinTab)
	bob.press(pasteButton)
	bob.focusIsOn("the pasted invite", inviteField)
	bob.press(mainButton)
	bobSays.Line("as player 2")
	adaSays.Line("bob joined as player 2")
	ada.press(backButton)
	ada.untilListed()

	ada.press(menuButton)
	ada.focusIsOn("Back", backButton)
	ada.press(saveButton)
	saved := adasMachine.Start("tickbase", "check", "replay", untilSaved(t, adasMachine))
	testkit.Equal(t, "the exit status of checking the save", saved.Exit(), 0)
	ada.press(leaveButton)
	ada.focusIsOn("Stay", stayButton)
	ada.press(endButton)
	bobSays.Line("ended at tick")
	bob.untilCalled("Menu - Tickbase")

	ada.hasFill("the menu", mainButton, activeColor)
	ada.press(savesTab)
	ada.focusIsOn("Saves", savesTab)
	ada.hasFill("the save, below the autosave", secondSave, buttonColor)
	ada.press(secondSave)
	ada.focusIsOn("the save", secondSave)
	ada.press(mainButton)
	testkit.Has(t, adaSays.Line("ready at"), fmt.Sprintf("ready at tick %d,", saved.Last().Int("tick")), "as player 1")
	ada.focusIsOn("Resume", backButton)
	ada.press(backButton)
	adaSays.Line("resumed by ada")
}

// Both windows are one user's, and so have one name.
func TestTheKeyboardAloneDoesSoTooAndTheConsoleFollows(t *testing.T) {
	d := newDesktop(t)
	m := machineOn(t, d.display)
	flags := []string{"--menu", "--name", "Ада", "--listen", "127.0.0.1:0", "--game", harness.Path("tests/window/testdata/pad.sql")}
	first := m.Start("tickbase", flags...)
	host := d.placeMenu(0)
	testkit.Has(t, first.Say("status").Take("event=error").Text("message"), "no session is running")
	host.keyTo("Return", "the game", firstGame)
	host.key("Return")
	testkit.Equal(t, "the host's seat", first.Take("event=ready").Int("player"), 1)
	host.hasFill("the bar", menuButton, buttonColor)
	host.keyTo("F10", "Back", backButton)
	host.keyTo("Tab", "Copy invite", copyButton)
	host.key("Return")
	host.keyTo("Tab", "Save", saveButton)

	second := m.Start("client", flags...)
	guest := d.placeMenu(windowWidth)
	guest.keyTo("ctrl+v", "the pasted invite", inviteField)
	guest.key("Return")
	testkit.Equal(t, "the guest's seat", second.Take("event=ready").Int("player"), 2)
	host.key("Escape")
	host.untilListed()
	host.key("d")
	first.Take("event=applied action=stop")
	host.key("F5")
	untilSaved(t, m)
	host.keyTo("Escape", "Back", backButton)
	host.keyTo("shift+Tab", "Leave", leaveButton)
	host.keyTo("Return", "Stay", stayButton)
	host.keyTo("Left", "End for everyone", endButton)
	host.keyTo("Return", "the game", firstGame)
	testkit.Equal(t, "the last hashes", first.Take("event=ended").Text("hash"), second.Take("event=ended").Text("hash"))

	host.keyTo("Escape", "Host", hostTab)
	host.keyTo("Down", "Join", joinTab)
	host.keyTo("Down", "Saves", savesTab)
	host.hasFill("the saves", secondSave, buttonColor)
	host.keyTo("Tab", "the autosave", firstSave)
	host.keyTo("Down", "the save", secondSave)
	host.keyTo("Return", "Resume", backButton)
	testkit.Equal(t, "the host's seat in the save", first.Take("event=ready").Int("player"), 1)
	testkit.Equal(t, "the diary", first.SQL("SELECT action FROM diary WHERE action IN ('right', 'stop')"), "[[right] [stop]]")
	host.keyTo("shift+Tab", "Leave", leaveButton)
	host.keyTo("Return", "Saves", savesTab)

	host.hasFill("the saves", secondSave, buttonColor)
	host.keyTo("Tab", "the newest save", firstSave)
	host.keyTo("Tab", "Watch", watchButton)
	host.key("Return")
	host.untilCalled("state-000001.tick - Tickbase")
	for _, p := range []*harness.Process{first, second} {
		testkit.Equal(t, "the exit status", p.Say("quit").Exit(), 0)
	}
}

func TestWithNoDisplayTheMenuSaysWhatToTypeInstead(t *testing.T) {
	m := machineOn(t, "")
	for program, args := range map[string][]string{"tickbase": nil, "client": {"--menu"}} {
		p := m.StartPlain(program, args...)
		testkit.Equal(t, "the exit status", p.Exit(), 2)
		testkit.Has(t, p.Stderr(), "there is no display", "the menu needs a window", "client INVITE --headless")
	}
	for program, args := range map[string][]string{"tickbase": {"client"}, "client": nil} {
		p := m.StartPlain(program, args...)
		p.Exit()
		testkit.Has(t, p.Stderr(), "use --headless to play")
		testkit.Equal(t, program+" opens the menu", strings.Contains(p.Stderr(), "menu"), false)
	}
}
