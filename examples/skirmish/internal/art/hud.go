package main

// The effects, and the parts of the HUD.

func arrow(c *canvas) {
	c.solid(union(line(0.4, -10, 0, 8, 0), polygon(7, -2, 12, 0, 7, 2), line(1, -11, 0, -8, 0)), cream, 0)
}

func spark(c *canvas) {
	star := polygon(0, -14, 2.5, -2.5, 14, 0, 2.5, 2.5, 0, 14, -2.5, 2.5, -14, 0, -2.5, -2.5)
	c.flat(star.turned(0.8).within(disc(0, 0, 9)), gold)
	c.flat(star, cream)
}

func puff(c *canvas) {
	c.shaded(union(disc(-6, 3, 7), disc(6, 3, 7), disc(0, -4, 9), disc(0, 6, 7)), white, 2)
}

func coin(c *canvas) {
	c.solid(disc(0, 0, 11), gold, 2)
	c.flat(union(disc(0, 0, 7).rim(0.7), box(-1.2, -4, 1.2, 4, 1)), amber)
}

func ring(c *canvas) {
	c.flat(disc(0, 0, 14), faded(white, 0.22))
	c.flat(disc(0, 0, 14).rim(1.2), white)
}

func swords(c *canvas) {
	for _, angle := range []float64{-0.75, 0.75} {
		c.solid(polygon(-2, 6, -2, -11, 0, -15, 2, -11, 2, 6).turned(angle), steel, 1.5)
		c.solid(union(line(1, -4, 7, 4, 7), line(1.1, 0, 7, 0, 13)).turned(angle), gold, 1)
	}
}

func pennant(c *canvas) {
	c.solid(union(line(0.8, 0, 14, 0, -14), polygon(0, -14, 14, -8, 0, -2)), white, 1)
}

func bones(c *canvas) {
	c.solid(line(1, -11, 5, 10, 1), stone, 0.6)
	c.solid(union(disc(0, -3, 5.5), box(-3, 0, 3, 4.5, 1)), cream, 1.4)
	c.flat(union(disc(-2.2, -2, 1.5), disc(2.2, -2, 1.5)), ink)
}

func title(c *canvas) {
	const r = 6.5
	s := line(r, 15, -20, 7, -25, -7, -25, -15, -17, -13, -6, 13, 5, 15, 16, 7, 25, -7, 25, -15, 20)
	k := union(line(r, -15, -25, -15, 25), line(r, 14, -25, -11, 0, 16, 25))
	i := line(r, 0, -25, 0, 25)
	capitalR := union(line(r, -15, 25, -15, -25, 6, -25, 14, -17, 14, -6, 6, 2, -15, 2), line(r, 2, 2, 16, 25))
	m := line(r, -21, 25, -21, -25, 0, 7, 21, -25, 21, 25)
	h := union(i.at(-15, 0), i.at(15, 0), line(r, -15, 0, 15, 0))
	word := union(s.at(-170, 0), k.at(-116, 0), i.at(-76, 0), capitalR.at(-37, 0), m.at(24, 0), i.at(69, 0), s.at(108, 0), h.at(163, 0))
	c.flat(union(word, word.at(1, 5)).grown(4), ink)
	c.flat(word.at(0.5, 3), mix(amber, bark, 0.55))
	c.shaded(word, gold, 2.6)
}

func panel(w, h float64) drawing {
	return func(c *canvas) {
		face := box(2-w/2, 2-h/2, w/2-2, h/2-2, 9)
		c.flat(face.grown(-2), faded(mix(night, slate, 0.12), 0.94))
		c.solid(face.grown(-1.5).rim(1.3), mix(wood, straw, 0.5), 0.8)
	}
}

// frame goes round the minimap.
func frame(c *canvas) {
	outer, inner := box(-120, -88, 120, 88, 9), box(-112, -80, 112, 80, 3)
	c.solid(outer.without(inner.grown(1)), mix(wood, straw, 0.3), 1.5)
}

// button is white, to tint.
func button(c *canvas) {
	face := box(-117, -23, 117, 19, 10)
	c.solid(union(face, face.at(0, 4)), rgb(0x909090), 0)
	c.flat(face, white)
	c.flat(face.within(box(-120, -2, 120, 30, 0)), rgb(0xececec))
}
