package window_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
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
	*process
	*window
}

func TestTwoWindowsPlayOneSession(t *testing.T) {
	d := newDesktop(t)
	ada := player{process: hostPad(t, d.display, "client", "--wait", "2")}
	invite := ada.expect("listening")["invite"].(string)
	ada.window = d.place("ada", 0, playHeight)
	ada.shows("the waiting card", 320, 110, cardColor)

	bob := player{process: start(t, d.display, "client", invite, "--name", "bob", "--json")}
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
	bob.expect("applied", "action=right")
	bob.do("keydown Right")
	bob.expect("applied", "action=right")
	bob.do("keyup d")
	bob.key("4") // the game's binding, as quick as a tap can be
	bob.expect("applied", "action=four")
	ada.untilSQL("SELECT * FROM held", "[[2 right]]")
	ada.shows("bob's puck on its way", 110, 200, bobColor)
	bob.do("keyup Right")
	bob.expect("applied", "action=stop")
	testkit.Equal(t, "held", bob.sql("SELECT * FROM held"), "[]")
	testkit.Equal(t, "inputs", bob.sql("SELECT action FROM diary"), "[[right] [right] [four] [stop]]")
	bob.say("status")
	testkit.Equal(t, "the speed after a bound 4", bob.expect("status")["speed"], 1.0)
}

func loseFocus(t *testing.T, ada, bob player) {
	bob.do("keydown d")
	ada.untilSQL("SELECT * FROM held", "[[2 right]]")
	ada.focus()
	bob.expect("applied", "action=stop")
	testkit.Equal(t, "held without focus", bob.sql("SELECT * FROM held"), "[]")
	bob.do("keyup d")
}

func setSpeeds(_ *testing.T, ada, bob player) {
	for _, press := range []struct{ key, speed string }{{"2", "4"}, {"equal", "8"}, {"3", "16"}, {"1", "1"}, {"minus", "0.5"}} {
		bob.key(press.key)
		ada.expect("speed", "speed="+press.speed, "by=bob")
	}
	ada.click(leftButton, speed16X, buttonsY)
	bob.expect("speed", "speed=16", "by=ada")
	bob.shows("the 16x button", speed16X, buttonsY-11, activeColor)
	ada.key("1")
	bob.expect("speed", "speed=1", "by=ada")
}

func click(t *testing.T, ada, bob player) {
	bob.click(leftButton, 400, 150)
	bob.expect("applied", "action=mark")
	ada.shows("bob's mark", 400, 150, markColor)
	ada.click(leftButton, 560, 40)
	ada.expect("applied", "action=buy")
	testkit.Equal(t, "clicks", ada.sql("SELECT player_id, action, x, y, data FROM diary WHERE action IN ('mark', 'buy')"),
		"[[2 mark 400 150 <nil>] [1 buy 560 40 hat]]")
}

func pauseAndStep(t *testing.T, ada, bob player) {
	bob.key("space")
	tick := ada.expect("paused", "by=bob")["tick"].(float64)
	for _, step := range []func(){func() { ada.key("period") }, func() { bob.click(leftButton, stepX, buttonsY) }} {
		step()
		tick++
		at := fmt.Sprint("tick=", tick)
		testkit.Equal(t, "bob's hash", bob.expect("paused", at)["hash"], ada.expect("paused", at)["hash"])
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
	bob.expect("resumed", "by=ada")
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
	testkit.Equal(t, "ada's inputs", ada.sql("SELECT action FROM diary WHERE player_id = 1"), "[[buy]]")
}

func end(t *testing.T, ada, bob player) {
	ada.say("quit")
	testkit.Equal(t, "ada's exit status", ada.exit(), 0)
	bob.shows("the last card", 110, 180, cardColor)
	bob.say("quit")
	testkit.Equal(t, "bob's exit status", bob.exit(), 0)
	testkit.Equal(t, "bob's last hash", bob.expect("ended")["hash"], ada.expect("ended")["hash"])
}
