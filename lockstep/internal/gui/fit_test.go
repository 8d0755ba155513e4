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
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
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
	ui.Begin(region.Inset(-1e4, -1e4), widgets.Mouse{}, r.scene.Now)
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
		{W: display.MinWidth, H: display.MinHeight},
		{W: display.MinWidth, H: 1000},
		{W: 801, H: 533},
		{W: display.FirstAreaWidth, H: display.FirstAreaHeight},
		{W: 2560, H: display.MinHeight},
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
		r.checkPart("the top bar", in.top, func(ui *widgets.UI, b canvas.Box) { bars.PaintTop(ui, b, s, r.topButtons()) })
		r.checkPart("the bottom bar", in.bottom, func(ui *widgets.UI, b canvas.Box) { bars.PaintBottom(ui, b, s, &r.clock) })
		r.checkPart("the help", r.window, func(ui *widgets.UI, b canvas.Box) { r.help.Paint(ui, b, s, longText) })
		r.checkPart("the game's menu", r.window, func(ui *widgets.UI, b canvas.Box) { r.gameMenu.Paint(ui, b, r.news.Read()) })
		r.checkPart("the toasts", in.stage, func(ui *widgets.UI, b canvas.Box) {
			news.PaintToasts(ui, b, r.news.Read().Toasts, func() drawing.HUD { return nil }, s.Now)
		})
		in.panel.H = 5000 // all that it can scroll through
		r.checkPart("the panel", in.panel, r.panel.Paint)
		r.checkClips()
	})
}

// fillUp opens everything, and fills the scene with long names and large numbers. They last until the next update.
func (r *rig) fillUp() {
	r.in.Pointer = r.stage.camera.World().ToWindow(canvas.Pt(300, 300))
	r.tap(input.MouseMiddle)
	r.untilShown("Entity 7", "parent_id")
	r.tap(ebiten.KeyF2, ebiten.KeyF1)
	r.stage.camera.Pan(canvas.Pt(1, 1))
	for i := range news.MaxToasts {
		r.news.Post(fmt.Sprint(i, longText), widgets.Danger)
	}

	s := &r.scene
	s.Now = time.Now()
	s.Game.Name = longName
	s.Game.Bindings = nil
	for key := ebiten.KeyA; key <= ebiten.KeyZ; key++ {
		s.Game.Bindings = append(s.Game.Bindings,
			world.Binding{Key: "NumpadSubtract", Action: "one_with_many_keys"},
			world.Binding{Key: key.String(), Action: key.String() + longName})
	}
	r.bindings.Follow(s.Bindings())
	s.Status = event.Status{
		Phase: event.Playing, Player: s.Status.Player, Tick: 1e9, Time: 1e7, Speed: 0.125, LimitedBy: longName, LateTicks: 1e9,
		Systems: []event.Cost{{Name: longName, Time: time.Minute}, {Name: "move", Time: time.Microsecond}},
	}
	s.Status.Route = event.Relayed
	if s.HasInvite() {
		s.Live.Invite = longInvite
		s.Status.Ways = []event.Way{{Through: "relay", Message: longText}, {Through: "router", Message: longText}}
	}
	for i := range 40 {
		name := []string{longName, "bo"}[i%2]
		peer := event.Peer{Name: name, Player: i, RoundTrip: time.Duration(i) * time.Second, Loss: 1, Behind: 1e6, Loading: i == 2}
		peer.Relayed = i%3 == 1
		s.Status.Peers = append(s.Status.Peers, peer)
	}
	r.panel.Observe(s.Status, s.HasInvite(), s.Now.Add(time.Second))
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
		r.until("the first picture", func() bool { return len(r.scene.Frame.Shapes) > 0 })
		r.fillUp()
		r.checkBarsPanelAndHelp()
	})
}

func TestEveryCardFitsAnyWindow(t *testing.T) {
	desync := &event.Desync{Tick: 1e9, Name: longName, Note: longText, File: longText}
	desync.Diffs = slices.Repeat([]event.Diff{{Table: longName, Column: longName, Host: longName, Peer: longName}}, 20)
	// Each of these changes a running scene into one that has the card.
	causes := map[string]func(*scene.Scene){
		"Loading the world":        func(s *scene.Scene) { s.Live = scene.Live{} },
		"The session cannot start": func(s *scene.Scene) { s.Live = scene.Live{Over: true, Err: errors.New(longText)} },
		"Reconnecting":             func(s *scene.Scene) { s.Status.Phase = event.Reconnecting },
		"Repairing a desync":       func(s *scene.Scene) { s.Status.Phase = event.Repairing },
		"Catching up":              func(s *scene.Scene) { s.Status.Phase = event.Syncing },
		"The game has a fault":     func(s *scene.Scene) { s.Status.Failure = longText },
		"The recording stops here": func(s *scene.Scene) {
			s.Replay = &replay.Replay{}
			s.Status.Failure = longText
		},
		"Waiting for players":             func(s *scene.Scene) { s.Status.Awaited = 100 },
		"A local part of the game failed": func(s *scene.Scene) { s.Frame.Err = errors.New(longText) },
		"Desync at tick 1,000,000,000":    func(*scene.Scene) {},
		"The session has ended":           func(s *scene.Scene) { s.Live.Over = true },
		"The game's rules differ": func(s *scene.Scene) {
			s.Live.Over = true
			s.Live.Err = fmt.Errorf("%w: %s", lockstep.ErrOtherRules, longText)
		},
	}
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0"})
	heard := news.Headlines{Loading: event.Loading{Bytes: 1e8, Total: 1e9}, Desync: desync, DesyncAt: r.scene.Now, SavedIn: longText}
	running := r.scene
	running.Live.Invite = longInvite
	for title, cause := range causes {
		for range 2 { // with the panel open, then closed
			r.panel.ToggleStats()
			r.scene = running
			cause(&r.scene)
			card := r.gameMenu.AddButtons(cards.Current(&r.scene, heard))
			testkit.Equal(t, "the title", card.Title, title)
			r.atEachSize(func(in regions) {
				area := in.stage
				if !r.scene.HasWorld() {
					area = r.window
				}
				r.checkPart(title, area, func(ui *widgets.UI, b canvas.Box) { r.cards.Paint(ui, b, card) })
			})
		}
	}
}
