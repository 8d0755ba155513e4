package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// pixels makes a square picture from the colour at each place, with u and v from 0 to 1.
func pixels(size int, colorAt func(u, v float64) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			picture.SetNRGBA(x, y, colorAt((float64(x)+0.5)/float64(size), (float64(y)+0.5)/float64(size)))
		}
	}
	return picture
}

// tiles has a frame for each way that four corners can have a level of 0, 1 or 2: frame nw + 3 ne + 9 sw + 27 se.
// The level is blended between the corners, so tiles that share two of them meet without a seam.
func tiles(size int, colorAt func(level, u, v float64) color.NRGBA) image.Image {
	var frames []*image.NRGBA
	for i := range 81 {
		nw, ne, sw, se := float64(i%3), float64(i/3%3), float64(i/9%3), float64(i/27)
		frames = append(frames, pixels(size, func(u, v float64) color.NRGBA {
			return colorAt((nw*(1-u)+ne*u)*(1-v)+(sw*(1-u)+se*u)*v, u, v)
		}))
	}
	return pack(frames, 9)
}

// ripple is a wobble from about -1 to 1, which repeats from tile to tile.
func ripple(u, v float64) float64 {
	wave := func(across, down, phase float64) float64 { return math.Sin(2*math.Pi*(across*u+down*v) + phase) }
	return 0.4*wave(1, 1, 1) + 0.3*wave(2, -1, 4) + 0.22*wave(1, 3, 2) + 0.18*wave(4, -2, 0) + 0.12*wave(5, 4, 3)
}

// past goes from 0 to 1 as a level passes a mark.
func past(level, mark float64) float64 { return clamp(0.5 + (level-mark)*45) }

func road(level, u, v float64) color.NRGBA {
	level += 0.13 * ripple(u, v)
	paint := faded(mix(meadow, earth, 0.5), 0.6*past(level, 0.5))
	paint = over(faded(mix(earth, bark, 0.13), past(level, 0.78)), paint)
	paint = mix(paint, earth, past(level, 0.88))
	return mix(paint, mix(earth, sand, 0.16), past(level, 1.45))
}

func water(level, u, v float64) color.NRGBA {
	level += 0.05 * ripple(u, v)
	paint := faded(mix(meadow, fir, 0.5), past(level, 0.3))
	paint = mix(paint, sand, past(level, 0.37))
	paint = mix(paint, mix(sand, bark, 0.2), past(level, 0.68))
	paint = mix(paint, cream, past(level, 0.78))
	paint = mix(paint, shallows, past(level, 0.85))
	paint = mix(paint, mix(shallows, deep, 0.5), past(level, 1.12))
	return mix(paint, mix(shallows, deep, 0.85), past(level, 1.5))
}

// fog is solid where unexplored (0), a veil where explored (1), and clear in sight (2).
func fog(level, _, _ float64) color.NRGBA {
	ease := func(t float64) float64 { return t * t * (3 - 2*t) }
	return faded(mix(night, deep, 0.1), 0.86-0.43*ease(clamp(level))-0.43*ease(clamp(level-1)))
}

// grass repeats every 384 units.
func grass() image.Image {
	const size = 384
	c := render(size, size, size/2, func(*canvas) {})
	c.plain = pixels(size*density, func(u, v float64) color.NRGBA {
		patch := ripple(u, v) + 0.16*ripple(5*v, 5*u)
		paint := mix(mix(meadow, leaf, 0.13), meadow, past(patch, -0.35))
		return mix(paint, mix(meadow, straw, 0.08), past(patch, 0.4))
	})
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 90 {
		blades := union(line(0.6, -2, 0, -3, -3), line(0.6, 1, 0, 1.5, -4)).at(random.Float64()*370-185, random.Float64()*370-183)
		c.flat(blades, faded([]color.NRGBA{fir, straw}[i%2], 0.35))
	}
	return c.plain
}

// glow is a soft white spot, to tint.
func glow() image.Image {
	return pixels(64, func(u, v float64) color.NRGBA {
		return faded(white, 0.5+0.5*math.Cos(math.Pi*clamp(2*length(u-0.5, v-0.5))))
	})
}

func bridge(c *canvas) {
	c.flat(box(-92, -30, 96, 56, 8), faded(night, 0.26))
	for i := range 17 {
		x := float64(i)*13 - 110.5
		rise := 6*math.Cos(x/70+0.09) + float64(i*7%3)*0.6
		c.solid(box(x, -36-rise, x+12, 44-rise, 1.5), mix(wood, straw, float64(i*5%4)*0.1), 1.6)
	}
	for _, y := range []float64{-38, 40} {
		c.solid(line(2, -104, y-7, -52, y-12, 0, y-14, 52, y-12, 104, y-7), wood, 1.5)
		for _, x := range []float64{-104, -52, 0, 52, 104} {
			c.solid(box(x-3.5, -12, x+3.5, 8, 2).at(0, y-6*math.Cos(x/70)), bark, 2)
		}
	}
}
