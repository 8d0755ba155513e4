package gui

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/gamemenu"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

func loopbackSocket(t *testing.T) net.PacketConn {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Must(t, err)
	return socket
}

func joinDiary(t *testing.T, invite string, opts lockstep.Options) *lockstep.Session {
	guest, err := lockstep.Join(t.Context(), diaryGame, invite, opts)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = guest.Close() })
	return guest
}

// hostWithSuccessors returns once all the guests are in line.
func hostWithSuccessors(t *testing.T, names ...string) (r *menuRig, guests []*lockstep.Session) {
	r = newMenuRig(t)
	r.launcher.succession = true
	invite := r.host().Invite()
	for _, name := range names {
		guests = append(guests, joinDiary(t, invite, lockstep.Options{Name: name}))
	}
	r.until("the successors", func() bool { return len(r.launch.app.scene.Status.Successors) == len(names) })
	return r, guests
}

func TestAHostHandsOverToThePlayerThatItPicksAndThenHasNoInvite(t *testing.T) {
	r, guests := hostWithSuccessors(t, "bob", "cy")
	r.click("Menu", "Hand over")
	r.untilShown("Who is to host?")
	r.press(left, enter) // from Cancel to the last name
	r.untilShown("cy hosts the game now")
	r.until("cy to host", func() bool { return guests[1].Status().Hosting })
	r.until("the invite to go", func() bool { return !strings.Contains(r.text(), "Copy invite") })
	testkit.Must(t, guests[1].End())
	r.untilShown("The host ended it at tick")
}

func TestAHostLeavesAndTheOthersPlayOnUnlessItEndsTheGame(t *testing.T) {
	for name, c := range map[string]struct {
		leave  func(*menuRig)
		playOn bool
	}{
		"leave": {playOn: true, leave: func(r *menuRig) { r.click("Menu", "Leave to the menu", "Leave, the others play on") }},
		"close": {playOn: true, leave: func(r *menuRig) { r.in.Closing = true }},
		"end":   {playOn: false, leave: func(r *menuRig) { r.click("Menu", "Leave to the menu", "End for everyone") }},
	} {
		t.Run(name, func(t *testing.T) {
			r, guests := hostWithSuccessors(t, "bob")
			c.leave(r)
			r.until("the host to have left", func() bool { return r.launcher.stops.Load() == 1 })
			r.until("the outcome", func() bool { return guests[0].Status().Hosting || guests[0].Status().Phase == event.Over })
			testkit.Equal(t, "the guest hosts", guests[0].Status().Hosting, c.playOn)
		})
	}
}

func TestAGuestTakesOverFromALostHostAndCopiesItsOwnInvite(t *testing.T) {
	t.Parallel()
	socket := loopbackSocket(t)
	host, err := lockstep.Host(t.Context(), diaryGame, lockstep.Options{Conn: socket, Succession: true})
	testkit.Must(t, err)
	defer host.Close()
	r := newMenuRig(t)
	r.board.text = host.Invite()
	r.click("Only me", "Join", "Paste", "Join") // what it would host as must not hide its invite
	r.untilShown("ada (you)")
	r.until("its place in line", func() bool { return len(r.launch.app.scene.Status.Successors) == 1 })
	testkit.Must(t, socket.Close())
	r.untilShown("The host is gone", "two games")
	r.click("Save")
	r.untilShown("Saved at tick")
	testkit.Equal(t, "the console's advice shows", strings.Contains(r.text(), "takeover"), false)
	r.click("Take over")
	r.untilShown("ada hosts the game now", "need your invite")
	testkit.Equal(t, "the card stays", strings.Contains(r.text(), "The host is gone"), false)
	r.click("Copy invite")
	testkit.Equal(t, "a newcomer's seat", joinDiary(t, r.board.text, lockstep.Options{Name: "cy"}).Status().Player, 3)
}

func TestAHostWithoutAMajorityGoesOnOnlyWhenItsUserSaysSo(t *testing.T) {
	t.Parallel()
	r := newMenuRig(t)
	r.launcher.succession = true
	session, socket := r.host(), loopbackSocket(t)
	joinDiary(t, session.Invite(), lockstep.Options{Name: "bob", Conn: socket})
	r.until("a successor", func() bool { return len(session.Status().Successors) == 1 })
	testkit.Must(t, socket.Close())
	r.untilShown("Too few players")
	r.press(ebiten.KeyPeriod)
	testkit.Has(t, r.text(), "Wait Go on anyway Save Leave")
	r.press(enter)
	testkit.Must(t, session.View(t.Context(), func(*world.View) error { return nil })) // so that any control has been taken
	testkit.Equal(t, "it still waits", session.Status().NoMajority, true)
	r.press(shortcuts.MenuKey, tab, enter)
	r.until("the clock to run", func() bool { return !session.Status().Paused && !strings.Contains(r.text(), "Too few") })
}

func TestAWindowWithoutAMenuCanEndAGameThatWouldOutliveIt(t *testing.T) {
	r := newRig(t, nil)
	ctx, closeWindow := context.WithCancel(r.ctx)
	defer closeWindow()
	r.startSession(ctx, func(ctx context.Context, _ func(event.Event)) (*lockstep.Session, error) {
		return lockstep.Host(ctx, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Succession: true})
	})
	r.until("the invite", r.scene.HasInvite)
	guest := joinDiary(t, r.scene.Live.Invite, lockstep.Options{})
	r.until("a successor", r.scene.CanHandOver)
	for _, key := range []ebiten.Key{shortcuts.MenuKey, left, enter, left, enter} {
		r.tap(key)
	}
	window := single{ctx: ctx, app: r.app, opened: true, fitted: true}
	testkit.Equal(t, "the window closes", window.Frame(&r.in, display.Moment{Window: r.window, Scale: 1}).Done, true)
	closeWindow()
	r.until("the guest's session to end", func() bool { return guest.Status().Phase == event.Over })
}

func TestAWindowThatJoinedAndNowHostsSaysHowToGoOnWithoutItsInvite(t *testing.T) {
	host, err := lockstep.Host(t.Context(), diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Succession: true})
	testkit.Must(t, err)
	defer host.Close()
	saves := t.TempDir()
	r := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return lockstep.Join(ctx, diaryGame, host.Invite(), lockstep.Options{Autosave: saves, OnEvent: onEvent})
	})
	r.until("its place in line", func() bool { return len(r.scene.Status.Successors) == 1 })
	testkit.Must(t, host.Handover(t.Context(), ""))
	r.tap(ebiten.KeyF1)
	r.untilShown("Invite: ", "in place of the invite: --state")
}

func TestWhatAChangeOfHostShowsFitsAnyWindow(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0"})
	r.scene.Origin = &scene.Origin{IsOwnBot: func(int) bool { return false }}
	r.scene.Live.Invite = longInvite
	r.scene.Status.Succession, r.scene.Status.Hosting, r.scene.Status.Host = true, true, longName
	for _, number := range "12345678" {
		r.scene.Status.Successors = append(r.scene.Status.Successors, longName+string(number))
	}
	r.panel.ToggleStats()
	r.panel.Observe(r.scene.Status, true, r.scene.Now)
	running := r.scene
	for shows, cause := range map[string]func(){
		"Hand over":        func() {},
		"Who is to host?":  r.gameMenu.PickSuccessor,
		"End for everyone": func() { r.gameMenu.Leave(gamemenu.ToMenu) },
		"Take over":        func() { r.scene.Status.CanTakeOver = true },
		"Go on anyway":     func() { r.scene.Status.NoMajority = true },
	} {
		r.scene = running
		r.gameMenu.Close()
		r.gameMenu.Open()
		cause()
		r.atEachSize(func(in regions) {
			r.checkPart(shows, r.window, func(ui *widgets.UI, b canvas.Box) { r.gameMenu.Paint(ui, b, news.Headlines{}) })
			if card := r.gameMenu.AddButtons(cards.Current(&r.scene, news.Headlines{})); card != nil {
				r.checkPart(card.Title, in.stage, func(ui *widgets.UI, b canvas.Box) { r.cards.Paint(ui, b, card) })
			}
			r.checkClips()
			testkit.Has(t, r.shownText(), shows)
		})
	}
}
