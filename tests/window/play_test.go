package window_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const (
	leftButton, rightButton, wheelUp = 1, 3, 4

	adaColor, bobColor, markColor, hatColor = "#ffb000", "#3ec1ff", "#ff00ff", "#008040"
	groundColor, barColor, cardColor        = "#0e1218", "#141922", "#1a202b"
	activeColor                             = "#5eb1ff"

	playHeight = topBar + gameHeight + bottomBar
	buttonsY   = gameHeight + bottomBar/2
	// The middles of the pause, step and 16x buttons.
	pauseX, stepX, speed16X = 34, 74, 250
)

type player struct {
	*harness.Process
	*window
}

func (p player) untilSQL(t testing.TB, query, want string) {
	t.Helper()
	until(t, func() (wrong string) {
		if got := p.SQL(query); got != want {
			return fmt.Sprintf("%s: got %s, want %s", query, got, want)
		}
		return ""
	})
}

func TestTwoWindowsPlayOneSession(t *testing.T) {
	d := newDesktop(t)
	ada := player{Process: hostPad(t, d.display, "client", "--wait", "2")}
	invite := ada.Take("event=listening").Text("invite")
	ada.window = d.place("ada", 0, playHeight)
	ada.shows("the waiting card", 320, 110, cardColor)

	bob := player{Process: machineOn(t, d.display).Start("client", invite, "--name", "bob")}
	bob.window = d.place("bob", windowWidth, playHeight)
	for _, p := range []player{ada, bob} {
		p.shows("ada's puck", 60, 100, adaColor)
		p.shows("bob's puck", 60, 200, bobColor)
		p.shows("the game's button", 615, 25, hatColor)
	}

	// Each step builds on those before it.
	for _, step := range []func(t *testing.T, ada, bob player){holdKeys, loseFocus, setSpeeds, click, pauseAndStep, lookAround, end} {
		step(t, ada, bob)
	}
}

func holdKeys(t *testing.T, ada, bob player) {
	bob.focus()
	bob.do("keydown d")
	bob.Take("event=applied action=right")
	bob.do("keydown Right")
	bob.Take("event=applied action=right")
	bob.do("keyup d")
	bob.key("4") // the game's binding, as quick as a tap can be
	bob.Take("event=applied action=four")
	ada.untilSQL(t, "SELECT * FROM held", "[[2 right]]")
	ada.shows("bob's puck on its way", 110, 200, bobColor)
	bob.do("keyup Right")
	bob.Take("event=applied action=stop")
	testkit.Equal(t, "held", bob.SQL("SELECT * FROM held"), "[]")
	testkit.Equal(t, "inputs", bob.SQL("SELECT action FROM diary"), "[[right] [right] [four] [stop]]")
	bob.Say("status")
	testkit.Equal(t, "the speed after a bound 4", fmt.Sprint(bob.Take("event=status")["speed"]), "1")
}

func loseFocus(t *testing.T, ada, bob player) {
	bob.do("keydown d")
	ada.untilSQL(t, "SELECT * FROM held", "[[2 right]]")
	ada.focus()
	bob.Take("event=applied action=stop")
	testkit.Equal(t, "held without focus", bob.SQL("SELECT * FROM held"), "[]")
	bob.do("keyup d")
}

func setSpeeds(_ *testing.T, ada, bob player) {
	for _, press := range []struct{ key, speed string }{
		{key: "2", speed: "4"}, {key: "equal", speed: "8"}, {key: "3", speed: "16"}, {key: "1", speed: "1"}, {key: "minus", speed: "0.5"},
	} {
		bob.key(press.key)
		ada.Take("event=speed by=bob speed=" + press.speed)
	}
	ada.click(leftButton, speed16X, buttonsY)
	bob.Take("event=speed speed=16 by=ada")
	bob.shows("the 16x button", speed16X, buttonsY-11, activeColor)
	ada.key("1")
	bob.Take("event=speed speed=1 by=ada")
}

func click(t *testing.T, ada, bob player) {
	bob.click(leftButton, 400, 150)
	bob.Take("event=applied action=mark")
	ada.shows("bob's mark", 400, 150, markColor)
	ada.click(leftButton, 560, 40)
	ada.Take("event=applied action=buy")
	testkit.Equal(t, "clicks", ada.SQL("SELECT player_id, action, x, y, data FROM diary WHERE action IN ('mark', 'buy')"),
		"[[2 mark 400.0 150.0 <nil>] [1 buy 560.0 40.0 hat]]")
}

func pauseAndStep(t *testing.T, ada, bob player) {
	bob.key("space")
	tick := ada.Take("event=paused by=bob").Int("tick")
	for _, step := range []func(){func() { ada.key("period") }, func() { bob.click(leftButton, stepX, buttonsY) }} {
		step()
		tick++
		at := fmt.Sprint("event=paused tick=", tick)
		testkit.Equal(t, "bob's hash", bob.Take(at)["hash"], ada.Take(at)["hash"])
	}

	// No tick runs, so only the window can have answered this click.
	bob.click(leftButton, 400, 250)
	until(t, func() (wrong string) {
		for x := 405; x < 425; x++ {
			if bob.pixel(bob.left+x, bob.top+250) != groundColor {
				return ""
			}
		}
		return "a click is not acknowledged"
	})
	ada.click(leftButton, pauseX, buttonsY)
	bob.Take("event=resumed by=ada")
	ada.shows("the mark made while paused", 400, 250, markColor)
}

func lookAround(t *testing.T, ada, _ player) {
	ada.click(wheelUp, 0, 0)
	ada.shows("a mark, zoomed", 480, 180, markColor)
	ada.shows("a screen shape, zoomed", 502, 22, hatColor)
	ada.key("0")
	ada.shows("a mark, reset", 400, 150, markColor)

	ada.click(rightButton, 60, 100)
	ada.shows("the inspector", 635, 340, barColor)
	ada.key("Escape")
	ada.shows("the game again", 615, 25, hatColor)
	ada.key("h")
	ada.shows("the help", 20, 180, cardColor)
	ada.key("Escape")
	ada.shows("the game again", 615, 25, hatColor)
	testkit.Equal(t, "ada's inputs", ada.SQL("SELECT action FROM diary WHERE player_id = 1"), "[[buy]]")
}

func end(t *testing.T, ada, bob player) {
	ada.Say("quit")
	testkit.Equal(t, "ada's exit status", ada.Exit(), 0)
	bob.shows("the last card", 110, 180, cardColor)
	bob.Say("quit")
	testkit.Equal(t, "bob's exit status", bob.Exit(), 0)
	testkit.Equal(t, "bob's last hash", bob.Take("event=ended")["hash"], ada.Take("event=ended")["hash"])
}
