package window_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var (
	handOverButton            = control{X: 287, Y: 297}
	cancelButton, firstPlayer = control{X: 70, Y: 283}, control{X: 60, Y: 207}
	// takeOverButton is on a card.
	takeOverButton = control{X: 348, Y: 268}
)

// untilInLine waits until a peer knows that the player of that name alone could take over.
func untilInLine(t *testing.T, p *harness.Process, name string) {
	t.Helper()
	until(t, func() (wrong string) {
		if status := p.Say("status").Take("event=status"); !status.Has("successors=[" + name + "]") {
			return fmt.Sprint("the successors are ", status["successors"])
		}
		return ""
	})
}

func TestAWindowBecomesTheHostHandsOverAndTakesOverWhenThatHostIsKilled(t *testing.T) {
	d := newDesktop(t)
	bob := hostPad(t, "", "client", "--name", "bob", "--headless", "--succession")
	ada := machineOn(t, d.display).Start("client", bob.Take("event=listening").Text("invite"), "--name", "ada")
	w := menuWindow{d.place("ada", 0, playHeight)}
	w.top = 0
	untilInLine(t, bob, "ada")
	bob.Say("handover")
	ada.Take("event=saving")
	untilInLine(t, ada, "bob")
	w.keyTo("F10", "Back", backButton)
	w.keyTo("Tab", "Hand over", handOverButton)
	w.keyTo("Return", "Cancel", cancelButton)
	w.keyTo("shift+Tab", "bob", firstPlayer)
	w.key("Return")
	ada.Await("event=host_changed name=bob")
	w.key("d")
	ada.Await("event=applied action=stop")
	untilInLine(t, ada, "ada")

	bob.Signal(os.Kill)
	w.hasFill("Take over", takeOverButton, buttonColor)
	w.press(takeOverButton)
	ada.Await("event=host_changed name=ada")
	invite := ada.Await("event=listening").Text("invite")
	cy := machineOn(t, "").Client(invite, "--name", "cy")
	testkit.Equal(t, "the diary", cy.SQL("SELECT action FROM diary WHERE action IN ('right', 'stop')"), "[[right] [stop]]")
}
