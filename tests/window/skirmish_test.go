package window_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

const (
	// Skirmish hides the bars, and shows at half its size.
	skirmishScale = 0.5
	textFieldY    = 230
)

func startSkirmish(t *testing.T, d *desktop, name string, left int, args ...string) player {
	p := player{Process: machineOn(t, d.display).Start("client", append(args, "--name", name)...)}
	p.window = d.place(name, left, gameHeight)
	p.top = 0
	return p
}

// pointAtScreen takes the units of screen shapes, and waits until the game has the pointer there.
func (p player) pointAtScreen(t *testing.T, x, y int) {
	t.Helper()
	until(t, func() (wrong string) {
		p.pointAt(int(skirmishScale*float64(x)), int(skirmishScale*float64(y))) // again, until the window has its size
		if got := p.SQL(fmt.Sprintf("SELECT hypot(:screen_x - %d, :screen_y - %d) < 3", x, y)); got != "[[1]]" {
			return "the pointer is at " + p.SQL("SELECT :screen_x, :screen_y")
		}
		return ""
	})
}

func TestSkirmishIsPlayedInTwoWindowsWhilePaused(t *testing.T) {
	d := newDesktop(t)
	ada := startSkirmish(t, d, "ada", 0, "--game", "skirmish", "--listen", "127.0.0.1:0", "--seed", "1")
	bob := startSkirmish(t, d, "bob", windowWidth, ada.Take("event=listening").Text("invite"))
	ada.untilSQL(t, "SELECT count(player_id) FROM seat", "[[2]]")
	for _, p := range []player{ada, bob} {
		p.untilSQL(t, "SELECT count(*) FROM button WHERE action = 'ready'", "[[1]]")
		p.pointAtScreen(t, 640, 526)
		p.do("click %d", leftButton)
		p.Take("event=applied action=ready")
	}
	for _, p := range []player{ada, bob} {
		p.untilSQL(t, "SELECT round FROM hand", "[[1]]") // the battle has begun, and the camera is at home
	}
	ada.key("space")
	paused := ada.Take("event=paused")
	testkit.Equal(t, "bob's hash", bob.Take("event=paused").Text("hash"), paused.Text("hash"))

	// Bob is the client, so what he does would need a round trip and a tick, were it not his own.
	for _, step := range []func(*testing.T, player){scroll, selectArmy, orderAndChat} {
		step(t, bob)
		for _, p := range []player{ada, bob} {
			status := p.Say("status").Take("event=status")
			testkit.Equal(t, "the tick and the hash", fmt.Sprint(status["tick"], status["hash"]), fmt.Sprint(paused["tick"], paused["hash"]))
		}
	}
	const marching = "SELECT count(*) FROM Walker JOIN Body USING (entity_id) WHERE team = 2 AND hypot(goal_x - 1708, goal_y - 900) < 70"
	testkit.Equal(t, "ada's own state", ada.SQL("SELECT x, y, (SELECT count(*) FROM selection) FROM camera"), "[[640.0 960.0 0]]")
	testkit.Equal(t, "units with the order", ada.SQL(marching), "[[0]]")
	testkit.Equal(t, "resumes, which the typed spaces must not give", ada.Count("event=resumed"), 0)

	ada.key("space")
	bob.Take("event=applied action=say")
	ada.untilSQL(t, marching, "[[7]]")
	ada.untilSQL(t, "SELECT player_id, line FROM chat", "[[2 go west. 4 of us]]")
	bob.key("space")
	paused = bob.Take("event=paused by=bob")
	testkit.Equal(t, "ada's hash", ada.Take("event=paused by=bob")["hash"], paused["hash"])
}

// changes waits until doing something has changed a row of pixels.
func (p player) changes(t *testing.T, what string, y int, do func()) {
	t.Helper()
	before := p.row(0, windowWidth, y)
	do()
	until(t, func() (wrong string) {
		if slices.Equal(before, p.row(0, windowWidth, y)) {
			return what + " does not show"
		}
		return ""
	})
}

// scroll goes to the map's edge, so that it does not matter how long the key is down.
func scroll(t *testing.T, p player) {
	p.focus()
	p.changes(t, "scrolling", gameHeight/2, func() { p.do("keydown Down") })
	p.untilSQL(t, "SELECT x, y FROM camera", "[[2048.0 1560.0]]")
	p.do("keyup Down")
	p.untilSQL(t, "SELECT count(*) FROM local.down", "[[0]]")
	p.key("q")
	p.untilSQL(t, "SELECT x, y FROM camera", "[[2048.0 960.0]]")
}

// selectArmy drags a box around the four soldiers and three archers, and leaves the workers out.
func selectArmy(t *testing.T, p player) {
	p.pointAtScreen(t, 560, 260)
	p.do("mousedown %d", leftButton)
	p.untilSQL(t, "SELECT drag FROM hand", "[[box]]")
	p.pointAtScreen(t, 720, 460)
	p.do("mouseup %d", leftButton)
	p.untilSQL(t, "SELECT name, count(*) FROM selected GROUP BY name", "[[archer 3] [soldier 4]]")
}

// orderAndChat types keys that would else scroll, step, resume and select a group.
func orderAndChat(t *testing.T, p player) {
	p.pointAtScreen(t, 300, 300)
	p.do("click %d", rightButton)
	p.untilSQL(t, "SELECT action, x, y FROM local.pending", "[[order 1708.0 900.0]]")
	p.focus()
	p.changes(t, "the text field", textFieldY, func() { p.key("Return") })
	p.do("key g o space w e s t period space 4 space o f space u s Return")
	p.untilSQL(t, "SELECT data FROM local.pending WHERE action = 'say'", "[[go west. 4 of us]]")
	testkit.Equal(t, "the camera and the selection", p.SQL("SELECT x, y, (SELECT count(*) FROM selection) FROM camera"), "[[2048.0 960.0 7]]")
}
