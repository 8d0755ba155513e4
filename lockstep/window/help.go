package window

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

const helpWidth, helpRowHeight, minHelpRowHeight = 760, 27, 18

// helpRow says what some keys do. Without keys it is a heading.
type helpRow struct {
	keys []string
	text string
}

var keyLabels = map[ebiten.Key]string{
	mouseLeft: "Left click", mouseRight: "Right click",
	ebiten.KeyPeriod: ".", ebiten.KeyComma: ",", ebiten.KeyMinus: "−", ebiten.KeyEqual: "+", ebiten.KeySlash: "?",
	ebiten.KeyEscape: "Esc", ebiten.KeyControl: "Ctrl",
	ebiten.KeyArrowLeft: "←", ebiten.KeyArrowRight: "→", ebiten.KeyArrowUp: "↑", ebiten.KeyArrowDown: "↓",
}

func keyLabel(key ebiten.Key) string {
	if label, ok := keyLabels[key]; ok {
		return label
	}
	return strings.TrimPrefix(key.String(), "Digit")
}

// windowHelp lists the shortcuts that the game has left a key for.
func (a *app) windowHelp() []helpRow {
	var rows []helpRow
	for _, s := range shortcuts {
		if !s.applies(a) {
			continue
		}
		if s.help != "" {
			rows = append(rows, helpRow{text: s.help})
		}
		if i := slices.IndexFunc(s.keys, func(key ebiten.Key) bool { return !a.bindings.has(key) }); i >= 0 {
			row := &rows[len(rows)-1]
			row.keys = append(row.keys, keyLabel(s.keys[i]))
		}
	}
	rows = slices.DeleteFunc(rows, func(row helpRow) bool { return row.keys == nil })
	return slices.Insert(rows, 0, helpRow{text: "CLOCK AND WINDOW"})
}

func (a *app) viewHelp() []helpRow {
	rows := []helpRow{{text: "VIEW"}, {[]string{"Wheel"}, "Zoom"}}
	add := func(keys ...string) {
		last := len(keys) - 1
		with := func(verb string) []string { return append(slices.Clone(keys[:last]), sentence(keys[last]+verb)) }
		rows = append(rows, helpRow{with("drag"), "Pan"}, helpRow{with("click"), "Inspect an entity"})
	}
	switch key, free := a.viewKey(); {
	case !a.bindings.has(mouseLeft):
		add("")
	case !a.bindings.has(mouseRight):
		add("right ")
	case free:
		add(keyLabel(key), "")
		fallthrough
	default:
		add("middle ")
	}
	return rows
}

func (a *app) gameHelp() []helpRow {
	if !a.seated() || len(a.game.Bindings) == 0 {
		return nil
	}
	rows := []helpRow{{text: strings.ToUpper(a.game.Name)}}
	for _, b := range a.game.Bindings {
		text, label := sentence(strings.ReplaceAll(b.Action, "_", " ")), sentence(b.Key)
		if keys := keysNamed(b.Key); len(keys) == 1 {
			label = keyLabel(keys[0])
		}
		if i := slices.IndexFunc(rows, func(row helpRow) bool { return row.keys != nil && row.text == text }); i >= 0 {
			rows[i].keys = append(rows[i].keys, label)
		} else {
			rows = append(rows, helpRow{[]string{label}, text})
		}
	}
	return rows
}

func (a *app) paintHelp() {
	const titleHeight = 36
	c := &a.canvas
	c.fill(a.window, 0, faded(backdrop, 0.6))
	a.hotspots = append(a.hotspots, hotspot{box: a.window, click: a.toggleHelp})

	width := min(helpWidth, a.window.w-2*margin)
	invite := paragraph{font: codeText, paint: bright, inWell: true}
	if text := a.invite(); text != "" {
		invite.lines = c.wrap("Invite: "+text, codeText, width-2*cardPadding-2*margin, 2)
	}
	frame := 2*cardPadding + titleHeight + invite.height()
	room := a.window.h - 2*margin - frame

	game, view, right := a.gameHelp(), a.viewHelp(), a.windowHelp()
	if fit := max(int(room/minHelpRowHeight)-len(view), 2); len(game) > fit {
		game = append(game[:fit-1:fit-1], helpRow{[]string{"…"}, fmt.Sprintf("and %d more", len(game)-fit+1)})
	}
	left := slices.Concat(game, view)
	count := float64(max(len(left), len(right)))
	step := clamp(room/count, minHelpRowHeight, helpRowHeight)

	b := a.window.centred(width, frame+count*step)
	a.sheet(b)
	b = b.inset(cardPadding, cardPadding)
	title := b.cutTop(titleHeight)
	a.closeButton(title.cutRight(iconButtonWidth), a.toggleHelp)
	c.write(&title, "Controls", titleText, bright)
	columns := b.cutTop(count * step)
	c.helpColumn(columns.cutLeft(columns.w/2), left, step)
	c.helpColumn(columns, right, step)
	c.paragraph(&b, invite)
}

func (c *canvas) helpColumn(column box, rows []helpRow, step float64) {
	const keysWidth = 124
	for _, r := range rows {
		row := column.cutTop(step)
		if row.cutRight(margin); r.keys == nil {
			row.cutTop(step / 5)
			c.write(&row, r.text, captionText, accent)
			continue
		}
		textStart := row.x + keysWidth
		for _, key := range r.keys {
			width := max(c.measure(key, smallText)+margin, 24)
			if width > row.w-keysWidth/2 {
				break
			}
			keycap := row.cutLeft(width).inset(0, step/10)
			c.fill(keycap, 4, hoverFill)
			c.writeCentred(keycap, key, smallText, bright)
			row.cutLeft(buttonGap)
		}
		row.cutLeft(max(textStart-row.x, buttonGap))
		c.write(&row, r.text, bodyText, muted)
	}
}
