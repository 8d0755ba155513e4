package window_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

const keysGame = `-- @text T say
	-- @bind W jump
	-- @bind Ctrl+Digit1 group
	-- @bind Shift+MouseLeft add
	-- @bind WheelUp next
	-- @setup
	CREATE TABLE diary(action, data);
	-- @system write
	INSERT INTO diary SELECT action, data FROM input ORDER BY id;
	-- @draw
	SELECT 'rect' AS shape, 630 AS x, 350 AS y, 10 AS w, 10 AS h`

func playWithLayout(t *testing.T, layout string) player {
	d := newDesktop(t)
	d.useLayout(layout)
	ada := d.play(t, keysGame, playHeight)
	ada.shows("the game", 635, 355, "#ffffff")
	return ada
}

func TestAGermanKeyboardTypesALineAndSetsTheSpeed(t *testing.T) {
	const fieldX, fieldY = 320, 310 // on its upper edge
	ada := playWithLayout(t, "de")
	ada.key("t")
	ada.shows("the field", fieldX, fieldY, activeColor)
	ada.key("z w odiaeresis period space 4 ssharp question Return")
	ada.untilSQL(t, "SELECT * FROM diary", "[[say zwö. 4ß?]]")
	ada.shows("no field", fieldX, fieldY, groundColor)
	testkit.Equal(t, "controls", ada.Count("event=paused")+ada.Count("event=speed"), 0)

	ada.key("plus")
	ada.Take("event=speed speed=2")
	ada.key("minus")
	ada.Take("event=speed speed=1")
	ada.key("question")
	ada.shows("the help", 20, 180, cardColor)
}

func TestAFrenchKeyboardKeepsAGamesKeysInPlace(t *testing.T) {
	ada := playWithLayout(t, "fr")
	ada.key("z")
	ada.Take("event=applied action=jump")
	ada.key("ctrl+ampersand")
	ada.Take("event=applied action=group")
	ada.click(wheelUp, 300, 200)
	ada.Take("event=applied action=next")
	ada.do("keydown shift click %d keyup shift", leftButton)
	ada.Take("event=applied action=add")
	ada.key("minus")
	ada.Take("event=speed speed=0.5")
	ada.key("period")
	ada.Take("event=paused")
}
