package main

import "image/color"

func oak(leaves color.NRGBA) drawing {
	return func(c *canvas) {
		c.shadow(7, 1, 31, 13)
		c.solid(polygon(-4, -26, 4, -26, 4, -5, 7, 1, -7, 1, -4, -5), bark, 3)
		crown := union(disc(-17, -32, 14), disc(17, -32, 14), disc(0, -28, 14), disc(-11, -49, 15), disc(11, -48, 15), disc(0, -58, 13))
		c.solid(crown, mix(leaves, fir, 0.18), 7)
		c.flat(union(disc(-13, -47, 10), disc(-2, -56, 10), disc(-20, -35, 7), disc(2, -44, 9), disc(11, -51, 7)), leaves)
		c.flat(union(oval(-7, -59, 5, 3), oval(-16, -49, 4, 2.6), oval(3, -49, 3, 2), oval(-22, -37, 3, 2)), mix(leaves, cream, 0.35))
	}
}

func pine(height float64) drawing {
	return func(c *canvas) {
		c.shadow(6, 1, 25*height, 11*height)
		c.solid(box(-3.5, -16, 3.5, 2, 2), bark, 3)
		for i := range 3 {
			w, y := (23-5.5*float64(i))*height, (-14-17*float64(i))*height
			tier := polygon(0, y-30*height, w, y, w/2, y+1, w/3, y+4, 0, y+2, -w/3, y+4, -w/2, y+1, -w, y)
			c.solid(tier.grown(1.5), mix(fir, lime, 0.12*float64(i)), 6-float64(i))
		}
	}
}

func rocks(c *canvas) {
	c.shadow(4, 2, 24, 9)
	c.solid(polygon(-16, 0, -14, -15, -3, -24, 10, -19, 15, -2, 2, 3).grown(2), mix(slate, stone, 0.4), 6)
	c.solid(polygon(9, 5, 11, -4, 19, -6, 23, 4, 17, 7).grown(1), mix(slate, stone, 0.6), 3)
}

func bush(c *canvas) {
	c.shadow(3, 1, 16, 6)
	c.solid(union(disc(-8, -5, 7), disc(8, -5, 7), disc(0, -9, 9)), leaf, 3.5)
	c.flat(union(disc(-6, -7, 1.5), disc(1, -12, 1.5), disc(6, -5, 1.5)), rose)
}

func stump(c *canvas) {
	c.shadow(2, 1, 11, 5)
	c.solid(polygon(-6, -8, 6, -8, 8, 1, 0, 3, -8, 1), bark, 3)
	c.solid(oval(0, -8, 6, 3), earth, 1)
}

func mine(c *canvas) {
	c.shadow(6, 10, 56, 24)
	c.solid(polygon(-10, -10, 0, -50, 18, -54, 36, -30, 44, 8, 10, 16).grown(3), slate, 9)
	c.solid(polygon(-44, 10, -38, -22, -20, -44, 4, -38, 22, -12, 26, 18, -10, 22).grown(3), mix(slate, stone, 0.35), 9)
	c.flat(box(-18, -10, 8, 24, 5), night)
	c.solid(union(box(-22, -10, -17, 25, 1), box(7, -10, 12, 25, 1)), wood, 2)
	c.solid(box(-26, -15, 16, -9, 1.5), wood, 2)
	for _, at := range [][2]float64{{-22, -31}, {-13, -27}, {21, -37}, {33, -8}, {-35, 0}, {26, 22}, {37, 19}, {31, 13}, {-33, 25}} {
		c.solid(polygon(-5, 2, -3, -4, 3, -5, 6, 1, 1, 4).at(at[0], at[1]), gold, 2.2)
	}
}

func tuft(c *canvas) {
	c.flat(union(line(0.9, -2, 4, -6, -2), line(0.9, 0, 4, -1, -5), line(0.9, 2, 4, 5, -3)), mix(leaf, meadow, 0.25))
}

func flowers(petals color.NRGBA) drawing {
	return func(c *canvas) {
		for _, at := range [][2]float64{{-8, 1}, {2, -6}, {7, 5}} {
			c.flat(line(0.6, 0, 0, 0, 5).at(at[0], at[1]), leaf)
			c.flat(union(oval(0, 0, 3, 1.4), oval(0, 0, 1.4, 3)).at(at[0], at[1]), petals)
			c.flat(disc(at[0], at[1], 1), amber)
		}
	}
}

func pebbles(c *canvas) {
	stones := union(oval(-5, 0, 4, 2.8), oval(4, 4, 2.6, 1.8), oval(6, -4, 2, 1.5))
	c.flat(stones.at(0.8, 1.2), faded(night, 0.25))
	c.shaded(stones, stone, 1.2)
}

func mushrooms(c *canvas) {
	c.flat(union(box(-4, 0, -2, 5, 1), box(4, 3, 6, 7, 1)), cream)
	c.shaded(union(oval(-3, -0.5, 4, 2.6), oval(5, 2.5, 3, 2)), mix(rose, bark, 0.35), 1.2)
}

func reeds(c *canvas) {
	c.flat(union(line(0.8, -3, 10, -7, -3), line(0.8, 0, 11, 0, -8), line(0.8, 3, 10, 6, -4), line(0.8, 5, 11, 10, 3)), fir)
	c.flat(union(line(1.6, -7, -3, -8, -7), line(1.6, 0, -8, 0, -12), line(1.6, 6, -4, 7, -8)), bark)
}

func lily(c *canvas) {
	c.shaded(union(oval(-4, 0, 8, 5).without(polygon(-4, 0, 6, -6, 6, -1)), oval(9, 7, 5, 3)), lime, 1.3)
	c.shaded(disc(-6, -2, 2.6), rose, 1)
}
