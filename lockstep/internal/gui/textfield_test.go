package gui

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/world"
)

func chatRig(t *testing.T) *rig {
	chat := world.Binding{Key: "T", Action: "say", Text: true, Label: "To all"}
	return diaryRig(t, chat, world.Binding{Key: "W", Action: "go", Release: "stop"})
}

// write makes a frame in which keys typed a text.
func (r *rig) write(text string, keys ...ebiten.Key) {
	r.in.Typed = []rune(text)
	r.tap(keys...)
	r.in.Typed = nil
}

func TestTheTextFieldTakesAllKeys(t *testing.T) {
	r := chatRig(t)
	r.in.Down = []ebiten.Key{ebiten.KeyW}
	r.write("w", ebiten.KeyW)
	r.write("t", ebiten.KeyT)
	r.untilShown("To all")
	testkit.Equal(t, "a key is still held", r.bindings.Holding(), false)
	r.write("tw. 4", ebiten.KeyT, ebiten.KeyW, ebiten.KeyPeriod, ebiten.KeySpace, ebiten.KeyDigit4)
	r.write("é'h", ebiten.KeyH, ebiten.KeyEnter)
	testkit.Equal(t, "inputs", r.actions(), "go stop say:tw. 4é'h")
	testkit.Equal(t, "the clock", bars.ClockSetting{Paused: r.scene.Status.Paused, Speed: r.scene.Status.Speed}, bars.ClockSetting{Speed: 1})
	testkit.Equal(t, "something is open", r.help.IsOpen || r.keyboard.field.isOpen(), false)
}

func TestEscapeOrABlankLineGivesNothing(t *testing.T) {
	r := chatRig(t)
	for text, end := range map[string]ebiten.Key{"no": ebiten.KeyEscape, "": ebiten.KeyEnter, "  ": ebiten.KeyNumpadEnter} {
		r.write("t", ebiten.KeyT)
		r.write(text, end)
		testkit.Equal(t, "open", r.keyboard.field.isOpen(), false)
	}
	testkit.Equal(t, "inputs", r.actions(), "")
}

func TestTheOpeningKeyIsNotTypedEvenLateOrRepeated(t *testing.T) {
	r := chatRig(t)
	r.in.Down = []ebiten.Key{ebiten.KeyT}
	r.write("", ebiten.KeyT)
	r.write("t")
	r.write("tt")
	r.write("a", ebiten.KeyA)
	r.in.Down = nil
	r.tap()
	r.write("t", ebiten.KeyT)
	testkit.Equal(t, "the line", r.keyboard.field.line.String(), "at")
}

func TestALineCanBeEdited(t *testing.T) {
	var f textField
	now := time.Unix(1, 0)
	step := func(want, typed string, keys ...ebiten.Key) {
		t.Helper()
		f.handle(&input.State{Typed: []rune(typed), Pressed: keys, Down: keys}, now)
		testkit.Equal(t, "the line", string(slices.Insert([]rune(f.line.String()), f.line.Caret(), '|')), want)
	}
	step("|", "", ebiten.KeyBackspace, ebiten.KeyDelete, ebiten.KeyArrowLeft, ebiten.KeyArrowRight)
	step("añb|c", "añbc", ebiten.KeyArrowLeft)
	step("añbX|c", "X")
	step("|ñbXc", "", ebiten.KeyHome, ebiten.KeyDelete)
	step("ñ|bXc", "", ebiten.KeyArrowRight)
	step("ñbX|", "", ebiten.KeyEnd, ebiten.KeyBackspace)
	for _, wait := range []time.Duration{input.RepeatAfter - 1, 1, input.RepeatEvery} {
		now = now.Add(wait)
		f.handle(&input.State{Down: []ebiten.Key{ebiten.KeyBackspace}}, now)
	}
	step("ñ|", "")
}

func TestALongLineScrollsAndHasALimit(t *testing.T) {
	r := chatRig(t)
	r.write("t", ebiten.KeyT)
	r.write("start" + strings.Repeat("é", form.MaxLetters-8) + "end and more")
	r.untilShown("éend|")
	r.tap(ebiten.KeyHome)
	r.untilShown("|starté")
	testkit.Equal(t, "letters", len([]rune(r.keyboard.field.line.String())), form.MaxLetters)
}

func TestToastsAndTheFieldKeepClearOfAGamesPanels(t *testing.T) {
	r := hostRig(t, parse(t, `-- @text Enter say
		-- @bind B buy
		-- @setup
		CREATE TABLE purse(gold CONSTRAINT "not enough gold" CHECK (gold >= 0));
		-- @on buy
		INSERT INTO purse VALUES (-1);
		-- @draw
		SELECT 'rect' AS shape, 0 AS x, 0 AS y, 1280 AS w, 720 AS h, 1 AS screen;
		SELECT 'rect' AS shape, 500 AS x, 10 AS y, 300 AS w, 90 AS h, 'buy' AS action;
		SELECT 'rect' AS shape, 0 AS x, 600 AS y, 1280 AS w, 120 AS h, 1 AS screen`), lockstep.Options{})
	r.tap(ebiten.KeyB)
	r.tap(ebiten.KeyEnter)
	r.untilShown("not enough gold", "Say")
	free := canvas.XYWH(0, bars.TopHeight+100, display.FirstAreaWidth, 500)
	for _, text := range []string{"not enough gold", "Say"} {
		i := slices.IndexFunc(r.ui.Labels, func(l canvas.Label) bool { return l.Text == text })
		testkit.Equal(t, text+" stands alone and clear", i >= 0 && contains(free, textItem(r.ui.Labels[i], 1).box), true)
	}
}

func TestAKeyThatWasRepeatingIsNotTypedInAFieldThatOpens(t *testing.T) {
	for key, typed := range map[ebiten.Key]string{ebiten.KeyT: "wt", ebiten.KeyEnter: "w"} {
		r := diaryRig(t, world.Binding{Key: key.String(), Action: "say", Text: true})
		r.in.Down = []ebiten.Key{ebiten.KeyW, key}
		r.write(typed, key)
		r.write("ow", ebiten.KeyO, ebiten.KeyW)
		testkit.Equal(t, "the line that "+key.String()+" opened", r.keyboard.field.line.String(), "ow")
	}
}

func TestLettersThatFollowTheOpeningKeyWithinAFrameAreKept(t *testing.T) {
	r := chatRig(t)
	r.write("thi", ebiten.KeyH, ebiten.KeyI, ebiten.KeyT)
	testkit.Equal(t, "the line", r.keyboard.field.line.String(), "hi")
}
