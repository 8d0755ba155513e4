package gui

import (
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
	"github.com/tickbase/tickbase/world"
)

func TestAGameIsSavedLeftLoadedAndWatched(t *testing.T) {
	r := newMenuRig(t)
	session := r.host()
	r.click("Copy invite")
	testkit.Equal(t, "the clipboard", r.board.text, session.Invite())
	r.launch.app.speaker.toggleMute()
	r.press(escape)
	r.click("Save")
	r.untilShown("Saved at tick")
	r.click("Leave to the menu")
	r.untilShown("Host a game")
	testkit.Equal(t, "the session's phase", session.Status().Phase, event.Over)

	r.click("Saves and replays", "Save", "Load")
	r.untilShown("The game is paused at tick")
	testkit.Equal(t, "the sound is still off", r.launch.app.speaker.muted, true)
	r.click("Resume")
	r.until("the clock to run", func() bool { return !r.launch.app.scene.Status.Paused })
	r.press(shortcuts.MenuKey, left, enter)

	r.click("Autosave", "Watch")
	r.untilShown("REPLAY")
	r.click("Menu", "Leave to the menu")
	r.untilShown("Autosave")
	testkit.Equal(t, "stops", r.launcher.stops.Load(), 2)
}

func TestAHostIsAskedBeforeItEndsTheGameForOthers(t *testing.T) {
	host, guest := newMenuRig(t), newMenuRig(t)
	guest.board.text = host.host().Invite()
	guest.click("Join", "Paste", "Join")
	guest.untilShown("ada-2 (you)")
	host.until("the guest", func() bool { return len(host.launch.app.scene.Status.Peers) == 2 })

	host.click("Menu", "Leave to the menu")
	host.untilShown("End the game for everyone?", "1 other person")
	host.press(enter)
	testkit.Equal(t, "it stays", host.launch != nil && !host.launch.app.gameMenu.IsOpen, true)
	host.in.Closing = true
	host.refresh()
	testkit.Equal(t, "the window closes unasked", host.shown.Done, false)
	host.click("End the game")
	testkit.Equal(t, "the window closes", host.shown.Done, true)
	guest.untilShown("The game is over", "The host ended it at tick", "tickbase://")
}

func TestAGuestWhoLosesItsHostCanStillSave(t *testing.T) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Must(t, err)
	host, err := lockstep.Host(t.Context(), diaryGame, lockstep.Options{Conn: socket})
	testkit.Must(t, err)
	defer host.Close()
	guest := newMenuRig(t)
	guest.launcher.hostTimeout = 3 * time.Second
	guest.board.text = host.Invite()
	guest.click("Join", "Paste", "Join")
	guest.untilShown("ada (you)")
	testkit.Must(t, socket.Close())
	guest.untilShown("The host is gone", "host it yourself")
	guest.click("Save")
	guest.untilShown("Saved at tick")
	guest.click("Leave to the menu")
	guest.untilShown("The host is gone", "Saves and replays")
}

func TestAHostWithoutASeatIsAskedToo(t *testing.T) {
	r := newMenuRig(t)
	r.launcher.spectates = true
	r.click("Host the game", "Copy invite")
	guest, err := lockstep.Join(t.Context(), diaryGame, r.board.text, lockstep.Options{Name: "bob"})
	testkit.Must(t, err)
	defer guest.Close()
	r.untilShown("bob")
	r.click("Menu", "Leave to the menu")
	testkit.Has(t, r.text(), "End the game for everyone?", "1 other person")
}

func TestASaveThatFailsOnTheWayOutKeepsTheGameOpen(t *testing.T) {
	r := newMenuRig(t)
	r.setup.Saves = ""
	r.host()
	r.in.Closing, r.in.Pressed = true, []ebiten.Key{shortcuts.SaveKey}
	r.until("the sheet, or the end", func() bool { return r.shown.Done || strings.Contains(r.text(), "Leave to the menu") })
	testkit.Equal(t, "the window closes", r.shown.Done, false)
	r.untilShown("Not saved")
	r.launch.app.news.Hear(event.Joined{Name: "bob", Player: 2})
	r.refresh()
	testkit.Has(t, r.text(), "Not saved")
	r.click("Leave to the menu")
	r.untilShown("Host a game")
}

func TestAGameForItsHostAloneHasNoInvite(t *testing.T) {
	r := newMenuRig(t)
	r.click("Only me")
	r.host()
	r.press(shortcuts.CopyKey, shortcuts.MenuKey)
	r.untilShown("Leave to the menu")
	testkit.Equal(t, "an invite shows or is copied", strings.Contains(r.text(), "invite") || r.board.text != "", false)
}

func TestAWindowWithoutAMenuCopiesAndSavesButCannotLeave(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0"})
	board := &fakeClipboard{}
	r.gameMenu.Keys.Clipboard, r.gameMenu.Saves = board, t.TempDir()
	r.tap(shortcuts.CopyKey, shortcuts.SaveKey)
	r.untilShown("The invite is copied", "Saved at tick")
	testkit.Equal(t, "the clipboard", board.text, r.scene.Live.Session.Invite())
	saves, err := menu.ListSaves(t.Context(), r.gameMenu.Saves)
	testkit.Must(t, err)
	testkit.Equal(t, "saves", len(saves), 1)

	board.err = errors.New("the clipboard is out of reach")
	r.tap(shortcuts.CopyKey)
	r.untilShown("The invite was not copied: the clipboard is out of reach", "tickbase://127.0.0.1")
	testkit.Equal(t, "it offers to leave", strings.Contains(r.shownText(), "Leave"), false)
}

func TestTheSheetLetsGoOfKeysAndKeepsThemFromTheGame(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "D", Action: "go", Release: "stop"}, world.Binding{Key: "Tab", Action: "next"})
	r.in.Down = []ebiten.Key{ebiten.KeyD}
	r.tap(ebiten.KeyD)
	r.tap(shortcuts.MenuKey)
	r.tap(tab)
	testkit.Equal(t, "inputs", r.actions(), "go stop")
}

func TestAGameWithoutBarsHasAButtonForTheMenu(t *testing.T) {
	r := newMenuRig(t)
	game := diaryGame
	game.Hide.Bars = true
	r.launcher.game = game
	r.click("Host the game", "Menu")
	testkit.Equal(t, "a bar shows", strings.Contains(r.text(), "Stats"), false)
	r.click("Leave to the menu")
	r.untilShown("Host a game")
}

func TestALongInviteShowsWholeInTheSmallestWindow(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Wait: 2})
	r.window = canvas.Box{W: display.MinWidth, H: display.MinHeight}
	r.scene.Live.Invite = longInvite
	for name, paint := range map[string]func(){
		"the card":  r.paint,
		"the help":  func() { r.help.Paint(&r.ui, r.window, &r.scene, longText) },
		"the sheet": func() { r.gameMenu.Paint(&r.ui, r.window, news.Headlines{}) },
	} {
		r.ui.Begin(r.window, widgets.Mouse{}, r.scene.Now)
		paint()
		testkit.Equal(t, name+" has it", strings.Contains(strings.ReplaceAll(r.shownText(), "|", ""), longInvite), true)
	}
}

func TestTheSheetHasAllOfAWaysAdviceOnce(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0"})
	message := "unmapped: " + strings.Repeat("there is much to try, ", 12) + "finally"
	r.scene.Status.Ways = []event.Way{{Through: "router", Message: message}}
	r.news.Hear(event.Error{Message: message})
	r.ui.Begin(r.window, widgets.Mouse{}, r.scene.Now)
	r.gameMenu.Paint(&r.ui, r.window, r.news.Read())
	testkit.Has(t, r.shownText(), "finally")
	testkit.Equal(t, "how often it starts", strings.Count(r.shownText(), "nmapped"), 1)
}

// The relay claims another address than the host knows it by, which goes into the invite. Nobody dials that.
func TestTheSheetTellsOfALateRelayAndThenHasTheNewInvite(t *testing.T) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Must(t, err)
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Relay: conn.LocalAddr().String(), RelaySecret: "hush"})
	first := r.scene.Live.Invite
	r.until("the relay's error", func() bool { return len(r.scene.Status.Ways) == 1 })
	for _, toast := range r.news.Read().Toasts {
		r.news.Withdraw(toast.Text)
	}
	r.tap(shortcuts.MenuKey)
	r.untilShown("does not answer")
	r.gameMenu.Keys.Clipboard = &fakeClipboard{}
	r.gameMenu.CopyInvite()
	r.untilShown("friends on other networks may not get in")

	server, err := relay.Serve(conn, relay.Config{Secret: "hush", PublicIP: netip.MustParseAddr("203.0.113.1"), Limits: relay.DefaultLimits})
	testkit.Must(t, err)
	defer server.Close()
	r.until("the new invite", func() bool {
		invite := r.scene.Live.Session.Invite()
		return invite != first && strings.Contains(strings.ReplaceAll(r.shownText(), "|", ""), invite)
	})
	r.untilShown("works, so players")
	testkit.Must(t, r.scene.Live.Session.Close())
}

func TestTheRouteShowsInTheBarAndThePanel(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.tap(ebiten.KeyF2)
	r.scene.Status.Route = event.Relayed
	r.scene.Status.Peers = []event.Peer{{Name: "bob", Player: 2, Relayed: true}, {Name: "cy", Player: 3}}
	r.panel.Observe(r.scene.Status, false, r.scene.Now)
	r.paint()
	testkit.Has(t, r.shownText(), "RELAYED|bob|relayed|0 ms|cy|0 ms", "0%|relayed|bob|", "0%|cy|", "Route", "relayed")
}

func TestTheGamesTextFieldTakesAPasteWhereverTheLayoutHasV(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "Enter", Action: "say", Text: true})
	r.keyboard.clipboard = &fakeClipboard{text: "two\r\nlines\x1b"}
	r.in.Layout = input.Layout{ebiten.KeyPeriod: "v", ebiten.KeyV: "k"} // Dvorak
	r.tap(enter)
	r.in.Down = []ebiten.Key{ebiten.KeyControlLeft}
	r.tap(ebiten.KeyV)
	r.write("v", ebiten.KeyPeriod)
	r.in.Down = nil
	r.tap(enter)
	testkit.Equal(t, "inputs", r.actions(), "say:two lines")
}
