package gui

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

// fitSlack allows, in points, for text being moved onto whole pixels.
const fitSlack = 1

var (
	longName   = strings.Repeat("Wilhelmina ", 11)
	longText   = strings.Repeat("something went wrong, ", 60)
	longInvite = "tickbase://[2001:db8::1]:7777/" + strings.Repeat("w", 400) + "end"
)

// item is a text or a button, and the box that it covers.
type item struct {
	name string
	box  canvas.Box
}

func textItem(l canvas.Label, scale float64) item {
	const baseline = 0.8
	height := l.Font.Height * l.Stretch
	width := canvas.Ruler{Scale: 1}.Measure(l.Text, l.Font) * l.Stretch
	box := canvas.XYWH(l.At.X/scale, (l.At.Y-baseline*height)/scale, width/scale, height/scale)
	return item{name: fmt.Sprintf("the text %q", l.Text), box: box}
}

func contains(outer, inner canvas.Box) bool {
	outer = outer.Inset(-fitSlack, -fitSlack)
	return outer.Has(inner.TopLeft()) && outer.Has(inner.BottomRight())
}

func overlaps(a, b canvas.Box) bool {
	shared := a.Overlap(b)
	return shared.W > fitSlack && shared.H > fitSlack
}

func isLabelOf(text, button canvas.Box) bool {
	return contains(button, text) && math.Abs(text.Centre().X-button.Centre().X) <= fitSlack
}

// checkPart paints one part alone, with no clip but its own. All its texts and buttons
// must lie within the region, or on their sheet if it has one, and apart from each other.
func (r *rig) checkPart(part string, region canvas.Box, paint func(*widgets.UI, canvas.Box)) {
	r.t.Helper()
	ui := &widgets.UI{}
	ui.Scale = r.ui.Scale
	ui.Begin(region.Inset(-1e4, -1e4), widgets.Mouse{}, r.scene.now)
	paint(ui, region)
	complain := func(format string, args ...any) {
		r.t.Helper()
		r.t.Errorf("%s, in %vx%v at %vx: %s", part, r.window.W, r.window.H, ui.Scale, fmt.Sprintf(format, args...))
	}
	if len(ui.Labels) == 0 {
		complain("no text")
	}

	var texts, buttons []item
	for _, l := range ui.Labels {
		texts = append(texts, textItem(l, ui.Scale))
	}
	room := region
	for _, h := range ui.Hotspots {
		switch {
		case h.Box == region || h.Scroll != nil: // it lies behind the whole part
		case h.Click != nil || h.Slide != nil:
			buttons = append(buttons, item{name: "a button", box: h.Box})
		case !contains(region, h.Box):
			complain("the sheet at %+v is outside %+v", h.Box, region)
		default:
			room = h.Box
		}
	}
	items := slices.Concat(texts, buttons)
	for i, a := range items {
		if !contains(room, a.box) {
			complain("%s at %+v is outside %+v", a.name, a.box, room)
		}
		for j, b := range items[:i] {
			onItsButton := j < len(texts) && i >= len(texts) && isLabelOf(b.box, a.box)
			if overlaps(a.box, b.box) && !onItsButton {
				complain("%s at %+v overlaps %s at %+v", a.name, a.box, b.name, b.box)
			}
		}
	}
}

// checkClips paints a whole frame, in which no clip may cut a text. Only the panel's rows may scroll out of sight.
func (r *rig) checkClips() {
	r.t.Helper()
	r.paint()
	scale := r.ui.Scale
	panel := r.layOut().panel
	for _, batch := range r.ui.Batches {
		if batch.Kind != canvas.LabelBatch {
			continue
		}
		from := canvas.Pt(float64(batch.Clip.Min.X), float64(batch.Clip.Min.Y))
		to := canvas.Pt(float64(batch.Clip.Max.X), float64(batch.Clip.Max.Y))
		clip := canvas.Between(from.Times(1/scale), to.Times(1/scale))
		if contains(panel, clip) {
			clip = clip.Inset(0, -widgets.RowHeight)
		}
		for _, l := range r.ui.Labels[batch.First:batch.End] {
			if text := textItem(l, scale); !contains(clip, text.box) {
				r.t.Errorf("in %vx%v at %vx: %s at %+v is cut by %+v", r.window.W, r.window.H, scale, text.name, text.box, clip)
			}
		}
	}
}

// atEachSize calls a check for windows from the smallest up, on ordinary and dense monitors.
func (r *rig) atEachSize(check func(regions)) {
	for _, size := range []canvas.Box{
		{W: minWindowWidth, H: minWindowHeight},
		{W: minWindowWidth, H: 1000},
		{W: 801, H: 533},
		{W: firstAreaWidth, H: firstAreaHeight},
		{W: 2560, H: minWindowHeight},
	} {
		for _, scale := range []float64{1, 1.5} {
			r.window = size
			r.ui.Scale = scale
			check(r.layOut())
		}
	}
}

func (r *rig) checkBarsPanelAndHelp() {
	s := &r.scene
	r.atEachSize(func(in regions) {
		r.checkPart("the top bar", in.top, func(ui *widgets.UI, b canvas.Box) { r.topBar.paint(ui, b, s) })
		r.checkPart("the bottom bar", in.bottom, func(ui *widgets.UI, b canvas.Box) { r.bottomBar.paint(ui, b, s) })
		r.checkPart("the help", r.window, func(ui *widgets.UI, b canvas.Box) { r.help.paint(ui, b, s, longText) })
		r.checkPart("the game's menu", r.window, func(ui *widgets.UI, b canvas.Box) { r.gameMenu.paint(ui, b, r.news.read()) })
		r.checkPart("the toasts", in.stage, func(ui *widgets.UI, b canvas.Box) {
			paintToasts(ui, b, r.news.read().toasts, func() hud { return nil }, s)
		})
		in.panel.H = 5000 // all that it can scroll through
		r.checkPart("the panel", in.panel, r.panel.Paint)
		r.checkClips()
	})
}

// fillUp opens everything, and fills the scene with long names and large numbers. They last until the next update.
func (r *rig) fillUp() {
	r.in.pointer = r.stage.camera.world().toWindow(canvas.Pt(300, 300))
	r.tap(mouseMiddle)
	r.untilShown("Entity 7", "parent_id")
	r.tap(ebiten.KeyF2, ebiten.KeyF1)
	r.stage.camera.pan(canvas.Pt(1, 1))
	for i := range maxToasts {
		r.news.post(fmt.Sprint(i, longText), widgets.Danger)
	}

	s := &r.scene
	s.now = time.Now()
	s.game.Name = longName
	s.game.Bindings = nil
	for key := ebiten.KeyA; key <= ebiten.KeyZ; key++ {
		s.game.Bindings = append(s.game.Bindings,
			world.Binding{Key: "NumpadSubtract", Action: "one_with_many_keys"},
			world.Binding{Key: key.String(), Action: key.String() + longName})
	}
	r.bindings.follow(s.bindings())
	s.status = event.Status{
		Phase: event.Playing, Player: s.status.Player, Tick: 1e9, Time: 1e7, Speed: 0.125, LimitedBy: longName, LateTicks: 1e9,
		Systems: []event.Cost{{Name: longName, Time: time.Minute}, {Name: "move", Time: time.Microsecond}},
	}
	s.status.Route = event.Relayed
	if s.hasInvite() {
		s.live.invite = longInvite
	}
	for i := range 40 {
		name := []string{longName, "bo"}[i%2]
		peer := event.Peer{Name: name, Player: i, RoundTrip: time.Duration(i) * time.Second, Loss: 1, Behind: 1e6, Loading: i == 2}
		peer.Relayed = i%3 == 1
		s.status.Peers = append(s.status.Peers, peer)
	}
	r.panel.Observe(s.status, s.hasInvite(), s.now.Add(time.Second))
}

func TestEveryPartFitsAnyWindow(t *testing.T) {
	game := diaryGame
	game.Bindings = append([]world.Binding{{Key: "MouseRight", Action: "aim"}}, game.Bindings...) // for the longest help
	game.Setup += fmt.Sprintf(`; CREATE TABLE "%s"(entity_id, "%[1]s"); INSERT INTO "%[1]s" VALUES (7, '%[1]s')`, longName)
	for name, opts := range map[string]lockstep.Options{"a host": {Listen: "127.0.0.1:0"}, "a spectator": {Spectate: true}} {
		t.Run(name, func(t *testing.T) {
			r := hostRig(t, game, opts)
			r.fillUp()
			r.checkBarsPanelAndHelp()
		})
	}
	t.Run("a replay", func(t *testing.T) {
		r := replayRig(t, countingGame(func(*world.Ctx) error { return nil }), func(err error) { testkit.Must(t, err) })
		r.until("the first picture", func() bool { return len(r.scene.frame.Shapes) > 0 })
		r.fillUp()
		r.checkBarsPanelAndHelp()
	})
}

func TestEveryCardFitsAnyWindow(t *testing.T) {
	desync := &event.Desync{Tick: 1e9, Name: longName, Note: longText, File: longText}
	desync.Diffs = slices.Repeat([]event.Diff{{Table: longName, Column: longName, Host: longName, Peer: longName}}, 2*maxCardDiffs)
	// Each of these changes a running scene into one that has the card.
	causes := map[string]func(*scene){
		"Loading the world":        func(s *scene) { s.live = sessionState{} },
		"The session cannot start": func(s *scene) { s.live = sessionState{over: true, err: errors.New(longText)} },
		"Reconnecting":             func(s *scene) { s.status.Phase = event.Reconnecting },
		"Repairing a desync":       func(s *scene) { s.status.Phase = event.Repairing },
		"Catching up":              func(s *scene) { s.status.Phase = event.Syncing },
		"The game has a fault":     func(s *scene) { s.status.Failure = longText },
		"The recording stops here": func(s *scene) {
			s.replay = &replay.Replay{}
			s.status.Failure = longText
		},
		"Waiting for players":             func(s *scene) { s.status.Awaited = 100 },
		"A local part of the game failed": func(s *scene) { s.frame.Err = errors.New(longText) },
		"Desync at tick 1,000,000,000":    func(*scene) {},
		"The session has ended":           func(s *scene) { s.live.over = true },
		"The host plays another game": func(s *scene) {
			s.live.over = true
			s.live.err = fmt.Errorf("%w: %s", lockstep.ErrOtherRules, longText)
		},
	}
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0"})
	heard := headlines{loading: event.Loading{Bytes: 1e8, Total: 1e9}, desync: desync, desyncAt: r.scene.now, savedIn: longText}
	running := r.scene
	running.live.invite = longInvite
	for title, cause := range causes {
		for range 2 { // with the panel open, then closed
			r.panel.ToggleStats()
			r.scene = running
			cause(&r.scene)
			card := r.gameMenu.addButtons(currentCard(&r.scene, heard))
			testkit.Equal(t, "the title", card.Title, title)
			r.atEachSize(func(in regions) {
				area := in.stage
				if !r.scene.hasWorld() {
					area = r.window
				}
				r.checkPart(title, area, func(ui *widgets.UI, b canvas.Box) { r.cards.paint(ui, b, card) })
			})
		}
	}
}
