package window

import "image/color"

const (
	cardWidth, wideCardWidth = 440, 720
	cardPadding              = 24
	// maxParagraphLines bounds each part of a card, whose text may come from anyone.
	maxParagraphLines = 6
)

// paragraph is wrapped text with a gap above it.
type paragraph struct {
	lines []string
	font  font
	paint color.NRGBA
	// inWell sets it into a darker box.
	inWell bool
}

func (p paragraph) lineHeight() float64 { return p.font.height + 6 }

func (p paragraph) height() float64 {
	switch {
	case len(p.lines) == 0:
		return 0
	case p.inWell:
		return 3*margin + float64(len(p.lines))*p.lineHeight()
	}
	return margin + float64(len(p.lines))*p.lineHeight()
}

func (c *canvas) paragraph(room *box, p paragraph) {
	if len(p.lines) == 0 {
		return
	}
	b := room.cutTop(p.height())
	if b.cutTop(margin); p.inWell {
		c.fill(b, cornerRadius, wellFill)
		b = b.inset(margin, margin)
	}
	for _, line := range p.lines {
		row := b.cutTop(p.lineHeight())
		c.write(&row, line, p.font, p.paint)
	}
}

func (a *app) paintCard(stage box) {
	card := a.currentCard()
	if card == nil || card.id() != a.dismissed {
		a.dismissed = cardID{}
	}
	if card == nil || card.id() == a.dismissed {
		return
	}
	const titleHeight, progressHeight = 30, 44
	c := &a.canvas
	width := min(a.cardWidth(card), stage.w-2*margin)
	parts := c.paragraphsOf(card, width-2*cardPadding)
	height := float64(2*cardPadding + titleHeight)
	for _, p := range parts {
		height += p.height()
	}
	if card.progress.Total > 0 {
		height += progressHeight
	}

	b := stage.centred(width, height)
	if card.aside {
		b.x, b.y = stage.right()-margin-width, stage.bottom()-margin-height
	} else if a.source != nil {
		c.fill(stage, 0, faded(backdrop, 0.6))
	}
	b.y = max(b.y, stage.y)
	a.sheet(b)
	room := b.inset(cardPadding, cardPadding)
	a.paintCardTitle(room.cutTop(titleHeight), card)
	for _, p := range parts {
		c.paragraph(&room, p)
	}
	if p := card.progress; p.Total > 0 {
		caption := room.cutBottom(rowHeight)
		c.progressBar(room.cutBottom(14).inset(0, 3), float64(p.Bytes)/float64(p.Total), card.tone)
		c.write(&caption, bytesText(p.Bytes)+" of "+bytesText(p.Total), smallText, muted)
	}
}

// cardWidth grows to keep an invite or an error on one line.
func (a *app) cardWidth(card *card) float64 {
	width := float64(cardWidth)
	for _, line := range card.code {
		width = max(width, a.canvas.measure(line, codeText)+2*cardPadding+2*margin+1)
	}
	return min(width, wideCardWidth)
}

func (c *canvas) paragraphsOf(card *card, width float64) []paragraph {
	code := paragraph{font: codeText, paint: bright, inWell: true}
	for _, line := range card.code {
		code.lines = append(code.lines, c.wrap(line, codeText, width-2*margin, max(maxParagraphLines/len(card.code), 2))...)
	}
	return []paragraph{
		{lines: c.wrap(card.body, leadText, width, maxParagraphLines), font: leadText, paint: muted},
		code,
		{lines: c.wrap(card.hint, smallText, width, maxParagraphLines), font: smallText, paint: muted},
	}
}

func (a *app) paintCardTitle(row box, card *card) {
	c, mark := &a.canvas, row.cutLeft(24).centre()
	if card.busy {
		c.spinner(mark, a.now, card.tone)
	} else {
		c.circle(mark, 12, faded(card.tone, 0.2))
		c.circle(mark, 6, card.tone)
	}
	if card.closable {
		a.closeButton(row.cutRight(iconButtonWidth), func() { a.dismissed = card.id() })
	}
	row.cutLeft(margin)
	c.write(&row, card.title, titleText, bright)
}
