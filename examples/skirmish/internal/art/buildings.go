package main

import "math"

// stages gives frame 0 for the building site, and 1 to 3 for the finished building, whose flag waves.
func stages(radius float64, building func(c *canvas, wind float64)) []drawing {
	frames := []drawing{func(c *canvas) { site(c, radius) }}
	for i := range 3 {
		frames = append(frames, func(c *canvas) { building(c, float64(i)*2*math.Pi/3) })
	}
	return frames
}

func site(c *canvas, r float64) {
	c.shadow(4, 8, r+10, r*0.55)
	wall(c, -r+4, -8, r-4, 20)
	c.solid(line(1.6, -r, 16, 0, -28, r, 16), bark, 1)
	c.solid(line(2, -r-4, -28, r+4, -28), wood, 1.5)
	for _, x := range []float64{-r, 0, r} {
		c.solid(line(2, x, 22, x, -38), wood, 1.5)
	}
	flag(c, r, -36, 0)
}

func wall(c *canvas, left, top, right, bottom float64) {
	face := box(left, top, right, bottom, 3)
	c.solid(face, stone, 5)
	for row := 0; top+9*float64(row) < bottom; row++ {
		for x := left + float64(row*11%17); x < right; x += 21 {
			y := top + 9*float64(row) + 4
			c.flat(box(x, y, x+9, y+4.5, 1.5).within(face.grown(-1.5)), faded(slate, 0.35))
		}
	}
}

func battlements(c *canvas, left, right, y float64) {
	parts := []shape{box(left, y, right, y+9, 1.5)}
	gaps := math.Round((right - left) / 15)
	for i := range int(gaps) + 1 {
		x := left + float64(i)*(right-left-8)/gaps
		parts = append(parts, box(x, y-6, x+8, y+2, 1))
	}
	c.solid(union(parts...), mix(stone, cream, 0.35), 2)
}

func spire(c *canvas, x, y, r float64) {
	cone := union(polygon(x-r, y, x, y-r*1.7, x+r, y), oval(x, y, r, r*0.25))
	c.solid(cone, team, r*0.4)
	c.flat(union(oval(x, y-r*1.5, r*1.3, r*1.2).rim(0.5), oval(x, y-r*2, r*1.3, r*1.2).rim(0.5)).within(cone), faded(ink, 0.3))
}

func flag(c *canvas, x, y, wind float64) {
	a, b := 2*math.Sin(wind), 2.5*math.Sin(wind+2)
	c.solid(line(0.6, x, y, x, y-20), bark, 0)
	c.solid(polygon(1, -20, 9, -20+a, 19, -19+b, 15, -15+b, 19, -11+b, 9, -11+a, 1, -11).at(x, y), team, 1.5)
}

func door(c *canvas, x, y, r float64) {
	arch := union(disc(x, y-r*1.4, r), box(x-r, y-r*1.4, x+r, y, 0))
	c.solid(arch.grown(2.5).within(box(x-50, y-50, x+50, y, 0)), slate, 1)
	c.solid(arch, bark, 2)
	c.flat(line(0.5, x, y, x, y-r*2.4), ink)
}

func slit(c *canvas, x, y float64) {
	c.solid(box(x-1.8, y-4.5, x+1.8, y+4.5, 1.8), gold, 1)
}

func keep(c *canvas, wind float64) {
	c.shadow(9, 16, 76, 30)
	flag(c, 0, -116, wind)
	wall(c, -25, -74, 25, 0)
	spire(c, 0, -74, 29)
	slit(c, -10, -52)
	slit(c, 10, -52)
	wall(c, -44, -20, 44, 30)
	battlements(c, -40, 40, -26)
	door(c, 0, 30, 12)
	for _, x := range []float64{-46, 46} {
		wall(c, x-15, -34, x+15, 35)
		spire(c, x, -35, 19)
		c.solid(polygon(-6, -18, 6, -18, 6, 8, 0, 14, -6, 8).at(x-1, 0), team, 2)
		c.flat(polygon(0, -9, 3, -4, 0, 1, -3, -4).at(x-1, 0), gold)
	}
}

func barracks(c *canvas, wind float64) {
	c.shadow(8, 14, 62, 25)
	flag(c, -26, -56, wind)
	c.solid(box(-42, -16, 42, 26, 2), sand, 5)
	c.flat(union(line(1.5, -40, -10, -40, 24, -22, -8, -22, 24), line(1.5, 40, -10, 40, 24, 22, -8, 22, 24)), bark)
	c.solid(box(-44, 20, 44, 28, 2), slate, 2)
	wall(c, 20, -68, 32, -40)
	roof := polygon(-38, -54, 38, -54, 49, -10, -49, -10).grown(1.5)
	c.solid(roof, team, 4)
	for _, y := range []float64{-43, -32, -21} {
		c.flat(line(0.5, -50, y, 50, y).within(roof), faded(ink, 0.3))
	}
	c.solid(polygon(-19, 27, -19, -14, 0, -36, 19, -14, 19, 27), sand, 3)
	c.solid(line(2.4, -24, -10, 0, -38, 24, -10), wood, 1.5)
	door(c, 0, 27, 9.5)
	c.solid(union(line(0.9, -6, -19, 6, -6), line(0.9, 6, -19, -6, -6)), steel, 0.5)
}

func tower(c *canvas, wind float64) {
	c.shadow(9, 8, 36, 16)
	flag(c, 0, -102, wind)
	wall(c, -19, -50, 19, 17)
	c.solid(box(-16, -74, 16, -48, 1), bark, 3)
	c.flat(box(-11, -70, 11, -52, 2), night)
	spire(c, 0, -73, 22)
	battlements(c, -24, 24, -50)
	slit(c, 0, -26)
	door(c, 0, 17, 7)
}
