package gui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas/canvastest"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/screens"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/world"
)

const (
	tab, enter, escape    = ebiten.KeyTab, ebiten.KeyEnter, ebiten.KeyEscape
	left, right, up, down = ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyArrowUp, ebiten.KeyArrowDown
)

func TestEveryChoiceForHostingCanBeMadeByMouseAndByKeyboard(t *testing.T) {
	want := menu.Settings{
		Name: "ada", Game: "duel.sql", Bots: 2, Audience: menu.Network, MapPort: true,
		UseRelay: true, Relay: "relay.example:3478", RelaySecret: "hush",
	}
	for name, choose := range map[string]func(*menuRig){
		"mouse": func(r *menuRig) {
			r.click("duel", "This network", "Ask my router to let them in", "Use a relay")
			r.pointAt("0")
			r.in.Pointer.X += 40
			r.press(input.MouseLeft, input.MouseLeft, input.MouseLeft)
			r.board.text = "hush\n"
			r.click("Paste")
			r.board.text = want.Relay
			r.in.Pointer.Y -= 40
			r.press(input.MouseLeft)
			r.click("Host the game")
		},
		"keyboard": func(r *menuRig) {
			r.press(enter, right, down, right, right, right, tab, right, tab, ebiten.KeySpace, tab, enter, tab)
			r.write(want.Relay)
			r.press(tab, tab)
			r.board.text = "hush"
			r.pressWith(ebiten.KeyControlLeft, ebiten.KeyV)
			testkit.Equal(t, "the secret shows", strings.Contains(r.text(), "hush"), false)
			r.press(enter)
		},
	} {
		r := newMenuRig(t)
		r.launcher.instead = waitForCancel
		choose(r)
		testkit.Equal(t, "the plan by "+name, r.plan(), menu.Plan{Settings: want})
		testkit.Equal(t, "what is remembered", r.launcher.remembered, want)
	}
}

func TestAGameWithRoomForFewerBotsChangesNoSetting(t *testing.T) {
	r := newMenuRig(t)
	r.launcher.instead = waitForCancel
	r.setup.Settings.Game, r.setup.Settings.Bots = "duel.sql", 5
	r.menuWindow = newMenuWindow(t.Context(), r.setup, Options{}, r.board)
	r.refresh()
	r.pointAt("2")
	r.click("Host the game")
	testkit.Equal(t, "the bots that play", r.plan().Bots, 2)
	testkit.Equal(t, "what is remembered", r.launcher.remembered, menu.Settings{})
	r.click("Cancel")
	r.pointAt("2")
	r.in.Pointer.X -= 40
	r.press(input.MouseLeft)
	testkit.Equal(t, "one fewer", r.screens.Settings().Bots, 1)
}

func TestANameCanBeReplacedAndIsRememberedOnQuitting(t *testing.T) {
	r := newMenuRig(t)
	r.pressWith(ebiten.KeyShiftLeft, tab)
	r.press(up)
	r.pressWith(ebiten.KeyControlLeft, ebiten.KeyA)
	r.write("Ада 小明")
	r.press(down, enter)
	testkit.Equal(t, "the window closes", r.shown.Done, true)
	testkit.Must(t, r.close())
	testkit.Equal(t, "the name", r.launcher.remembered.Name, "Ада 小明")
}

func TestTheFullScreenOfAGameCanBeLeftInTheMenu(t *testing.T) {
	r := newMenuRig(t)
	for _, want := range []bool{true, false} {
		r.press(ebiten.KeyF11)
		testkit.Equal(t, "full screen", ebiten.IsFullscreen(), want)
	}
}

func TestWhatIsMissingIsSaidBeforeAnythingStarts(t *testing.T) {
	r := newMenuRig(t)
	r.click("Use a relay", "Host the game")
	r.untilShown("The relay is not filled in", "Type its address")
	r.write("relay.example:1")
	r.press(enter)
	r.untilShown("Type its secret")
	r.click("Use a relay", "ada")
	r.write(strings.Repeat("я", 70))
	r.press(enter)
	r.untilShown("That name is too long")
	r.pressWith(ebiten.KeyControlLeft, ebiten.KeyA)
	r.press(ebiten.KeyBackspace, enter)
	r.untilShown("You need a name")

	r.click("Join", "Join") // the tab, then the button
	r.untilShown("You need an invite")
	r.write("tickbase://127.0.0.1:1/cut")
	r.press(enter)
	r.untilShown("cut short or mistyped")
	r.board.err = errors.New("the clipboard holds no text")
	r.click("Paste")
	r.untilShown("Nothing was pasted", "holds no text", "tickbase://127.0.0.1:1/cut")
	r.press(escape)
	testkit.Equal(t, "the message stays", strings.Contains(r.text(), "Nothing was pasted"), false)
	testkit.Equal(t, "starts", len(r.launcher.plans), 0)
}

func TestAnInviteIsPastedOutOfAMessageFromAnyPage(t *testing.T) {
	r := newMenuRig(t)
	r.launcher.instead = waitForCancel
	r.board.text = strings.Repeat("come and play! ", 100) + "\ntickbase://127.0.0.1:1\n"
	r.pressWith(ebiten.KeyShiftLeft, ebiten.KeyInsert)
	r.press(enter)
	testkit.Equal(t, "the invite", r.plan().Invite, "tickbase://127.0.0.1:1")
}

func TestJoiningCanBeCancelledAndAFailureKeepsWhatWasTyped(t *testing.T) {
	r := newMenuRig(t)
	r.launcher.instead = waitForCancel
	r.press(down, enter)
	r.write("127.0.0.1:1")
	for _, cancel := range []func(){func() { r.click("Cancel") }, func() { r.press(escape) }} {
		r.press(enter)
		r.untilShown("Connecting")
		cancel()
		r.untilShown("Join a game", "127.0.0.1:1")
		testkit.Equal(t, "cancelling is an error", strings.Contains(r.text(), "cannot"), false)
	}
	r.launcher.instead = func(context.Context) error {
		return fmt.Errorf("%w: no answer. %s", lockstep.ErrUnreachable, transport.AdviceOnFlags)
	}
	r.press(enter)
	r.untilShown("The host does not answer", "Cannot reach the host: no answer. A host on another network", "127.0.0.1:1")
	testkit.Equal(t, "stops", r.launcher.stops.Load(), 3)
}

func TestAHostThatHasARelayIsNotSaidToNeedOne(t *testing.T) {
	invite := transport.Invite{Addr: "127.0.0.1:1", Relay: transport.ViaRelay{Addr: "127.0.0.1:2", Port: 3}}
	err := fmt.Errorf("%w. Try again later", lockstep.ErrUnreachable)
	message := farewell(scene.Live{Over: true, Err: err}, menu.Plan{Invite: invite.String()}, false)
	testkit.Equal(t, "the text", message.Text, "Cannot reach the host. Try again later.")
}

func TestAWayThatReachedAPlayerIsNotSaidToNeedARelay(t *testing.T) {
	err := fmt.Errorf("%w: %w", lockstep.ErrUnreachable, replication.ErrOnlyAPlayer)
	message := farewell(scene.Live{Over: true, Err: err}, menu.Plan{Invite: "127.0.0.1:1"}, false)
	testkit.Equal(t, "the text", message.Text, "Cannot reach the host: a player answered, but no host did.")
}

func TestTheMenuLeavesOutAdviceOnFlagsAndNothingThatAGameSays(t *testing.T) {
	const said = "sold out. Come back --later; or not"
	fault := &world.Error{File: "g.sql", Line: 3, System: "shop", Err: errors.New(said)}
	testkit.Has(t, farewell(scene.Live{Over: true, Err: fault}, menu.Plan{}, false).Text, said)
	unloadable := &record.Salvageable{Cause: errors.New(said), Advice: "--at 8 stops before it"}
	message := farewell(scene.Live{Over: true, Err: unloadable}, menu.Plan{Load: "night.tick"}, false)
	testkit.Equal(t, "the text", message.Text, "Sold out. Come back --later; or not. The file is left as it is.")
}

func TestTheNetworkIsSearchedOnlyWhileTheUserAsks(t *testing.T) {
	r := newMenuRig(t)
	r.launcher.instead = waitForCancel
	searches := func(want int32) func() bool { return func() bool { return r.launcher.searches.Load() == want } }
	r.click("Join", "Saves and replays", "Join")
	r.click("Look on this network")
	r.until("a search", searches(1))
	r.click("Host")
	r.until("its end", searches(0))
	r.click("Join", "Look on this network")
	r.launcher.found <- []event.Found{
		{Game: "sumo", Name: "bob", Addr: "127.0.0.1:1", Players: 1},
		{Game: "swarm", Name: "小明", Addr: "127.0.0.1:2", Players: 3, Open: true},
	}
	r.untilShown("Needs an invite sumo · bob", "3 players")
	r.click("sumo · bob")
	r.untilShown("That game needs an invite")
	r.click("swarm · 小明")
	testkit.Equal(t, "the address", r.plan().Invite, "127.0.0.1:2")
	r.until("the end of the search", searches(0))

	r.click("Cancel", "Look on this network")
	close(r.launcher.found)
	r.untilShown("This network cannot be searched", "No network is up", "Look on this network")
	testkit.Must(t, r.close())
	testkit.Equal(t, "searches, after three clicks", r.launcher.searchesBegun.Load(), 3)
}

// addDamagedSaves makes 0.tick the newest.
func (r *menuRig) addDamagedSaves(count int) {
	for i := range count {
		path := filepath.Join(r.launcher.saves, fmt.Sprint(i, ".tick"))
		testkit.Must(r.t, os.WriteFile(path, []byte("no recording"), 0o600))
		at := time.Date(2020, 1, 2, 12, -i, 0, 0, time.Local)
		testkit.Must(r.t, os.Chtimes(path, at, at))
	}
}

func TestALongListScrollsAndADamagedSaveIsLeftAlone(t *testing.T) {
	r := newMenuRig(t)
	r.addDamagedSaves(40)
	r.click("Saves and replays")
	r.untilShown("Cannot be read 0.tick 2 Jan 2020, 12:00")
	shows := func(name string) bool { return strings.Contains(r.text(), " "+name) }
	testkit.Equal(t, "the last shows at first", shows("39.tick"), false)
	r.pointAt("0.tick")
	r.until("the wheel to reach the end", func() bool {
		r.in.Wheel = -1
		return shows("39.tick")
	})
	r.press(tab)
	testkit.Equal(t, "the focus brings back the first", shows("0.tick"), true)
	for range 25 {
		r.press(down)
	}
	testkit.Equal(t, "the chosen one shows", shows("25.tick"), true)

	r.click("Watch")
	r.untilShown("The replay cannot be shown")
	r.click("Load")
	path := r.plan().Load
	testkit.Equal(t, "the file", filepath.Base(path), "25.tick")
	r.untilShown("The save cannot be loaded", "left as it is")
	kept, err := os.ReadFile(path)
	testkit.Must(t, err)
	testkit.Equal(t, "its content", string(kept), "no recording")
}

// The keys of one frame all go to the controls of the frame before.
func TestNothingIsLoadedFromAListThatIsBeingReadAgain(t *testing.T) {
	r := newMenuRig(t)
	r.addDamagedSaves(3)
	r.click("Saves and replays")
	r.untilShown("2.tick")
	r.in.Pressed = []ebiten.Key{input.MouseLeft, down, down, enter}
	r.refresh()
	testkit.Equal(t, "something has started", r.isBusy(), false)
	r.untilShown("2.tick")
	r.click("Load")
	testkit.Equal(t, "the file", filepath.Base(r.plan().Load), "0.tick")
}

func TestEveryPageFitsAnyWindow(t *testing.T) {
	r := newMenuRig(t)
	r.addDamagedSaves(3)
	r.click("ada")
	r.write(longName)
	check := func(page string) {
		for _, message := range []screens.Message{screens.Failure(longName, errors.New(longText)), {}} {
			r.screens.Tell(message)
			for _, size := range []canvas.Box{{W: display.MinWidth, H: display.MinHeight}, {W: 3840, H: 2160}, {W: 801, H: 533}} {
				r.at.Window, r.at.Scale = size, 1.5
				r.refresh()
				canvastest.CheckBounded(t, r.shown.List)
				r.checkTextsAreApart(page)
			}
		}
	}
	r.click("Use a relay")
	check("host")
	r.click("Join", "Look on this network")
	r.launcher.found <- []event.Found{{Game: longName, Name: longName, Addr: "255.255.255.255:65535", Players: 1e6}}
	r.untilShown("Needs an invite")
	check("join")
	r.click("Saves and replays")
	r.untilShown("2.tick")
	check("saves")
}

// checkTextsAreApart looks at the parts of them that show. Only the top and the bottom of a list may cut one.
func (r *menuRig) checkTextsAreApart(page string) {
	var seen []item
	list, scale := r.shown.List, r.at.Scale
	for _, batch := range list.Batches {
		if batch.Kind != canvas.LabelBatch {
			continue
		}
		c := batch.Clip
		clip := canvas.XYWH(float64(c.Min.X)/scale, float64(c.Min.Y)/scale, float64(c.Dx())/scale, float64(c.Dy())/scale)
		for _, l := range list.Labels[batch.First:batch.End] {
			text := textItem(l, scale)
			if !contains(clip.Inset(0, -text.box.H), text.box) {
				r.t.Errorf("%s, in %+v: %s is cut", page, r.at.Window, text.name)
			}
			text.box = clip.Overlap(text.box)
			for _, other := range seen {
				if overlaps(text.box, other.box) {
					r.t.Errorf("%s, in %+v: %s overlaps %s", page, r.at.Window, text.name, other.name)
				}
			}
			seen = append(seen, text)
		}
	}
}
