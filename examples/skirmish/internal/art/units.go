package main

import "math"

// A pose is one frame of a unit, which faces right.
type pose struct {
	// stride parts the feet, and bob lifts the body.
	stride, bob float64
	// swing is -1 with the weapon drawn back, and 1 as it strikes.
	swing float64
}

// poses gives frame 0 to stand, 1 to 4 to walk, and 5 to 7 to strike.
func poses(unit func(*canvas, pose)) (frames []drawing) {
	all := []pose{
		{},
		{stride: 4, swing: 0.1}, {bob: 2}, {stride: -4, swing: -0.1}, {bob: 2},
		{stride: 3, bob: 1, swing: -1}, {stride: 5, bob: -1, swing: 1}, {stride: 4, swing: 0.6},
	}
	for _, p := range all {
		frames = append(frames, func(c *canvas) { unit(c, p) })
	}
	return frames
}

// body moves a shape with the upper body.
func (p pose) body(s shape) shape { return s.at(2*p.swing, -p.bob) }

// held puts a shape, drawn upright from 0, 0, in the weapon hand.
func (p pose) held(s shape) shape {
	return p.body(s.turned(0.45+max(1.1*p.swing, 0.5*p.swing)).at(9+3*math.Abs(p.swing), -13+min(2*p.swing, 8*p.swing)))
}

func torso(c *canvas, p pose) {
	c.shadow(1, 0, 12, 5)
	c.solid(oval(3+p.stride, -2, 3.4, 2.4), bark, 1)
	c.solid(oval(-3-p.stride, -1.5, 3.4, 2.4), bark, 1)
	c.solid(p.body(polygon(-4, -17, 4, -17, 6, -6.5, -6, -6.5).grown(2)), team, 2.6)
	c.flat(p.body(box(-7.4, -9.6, 7.4, -7.8, 0)), bark)
}

func eyes(c *canvas, p pose) {
	c.flat(p.body(union(oval(1.8, -22.4, 0.95, 1.4), oval(5.6, -22.4, 0.95, 1.4))), ink)
}

func worker(loaded bool) func(*canvas, pose) {
	return func(c *canvas, p pose) {
		if loaded {
			c.solid(p.body(union(disc(-13, -22, 3.5), disc(-9, -22, 3))), gold, 1.3)
			c.solid(p.body(box(-17, -20, -5, -8, 4)), earth, 2)
		}
		torso(c, p)
		c.solid(p.body(disc(1, -23.5, 7)), skin, 1.6)
		eyes(c, p)
		c.solid(p.body(union(oval(0.5, -28, 11, 2.8), oval(0.5, -31, 6, 4.4))), straw, 1.6)
		c.flat(p.body(box(-5, -30.6, 6, -28.8, 0.5)), team)
		c.solid(p.held(line(0.9, 0, 3, 0, -14)), wood, 0.6)
		c.solid(p.held(polygon(-7, -11, -3, -15, 3, -15, 7, -11, 0, -13).grown(0.4)), steel, 0.8)
		c.solid(p.held(disc(0, 0, 2.1)), skin, 0.8)
	}
}

func soldier(c *canvas, p pose) {
	torso(c, p)
	c.solid(p.body(union(line(2.8, 1, -34, -3, -36.5, -7, -35), line(1.9, -7, -35, -10, -30))), team, 1.5)
	c.solid(p.body(box(-6.8, -32, 8.4, -17.5, 6.5)), steel, 2.4)
	c.flat(p.body(box(-6.8, -32, 8.4, -17.5, 6.5).within(box(-9, -29, 9, -25.8, 0))), team)
	c.flat(p.body(box(-0.8, -25, 8, -19, 2)), skin)
	c.flat(p.body(line(0.6, -1, -25.2, 8.4, -25.2)), ink)
	eyes(c, p)
	c.solid(p.held(polygon(-1.6, -3, -1.6, -17, 0, -20.5, 1.6, -17, 1.6, -3)), white, 1.3)
	c.solid(p.held(line(0.8, -3.4, -3, 3.4, -3)), gold, 0.6)
	c.solid(p.held(disc(0, 0, 2.1)), steel, 0.8)
	shield := p.body(polygon(-10, -16, -2, -16, -2, -9, -6, -5, -10, -9).grown(1.5))
	c.solid(shield, team, 1.8)
	c.flat(p.body(disc(-6, -11.5, 1.6)), gold)
}

func archer(c *canvas, p pose) {
	c.solid(p.body(line(1.6, -11, -24, -12.5, -27)), cream, 0.8)
	c.solid(p.body(line(2.6, -6, -11, -10, -21)), bark, 1.5)
	torso(c, p)
	c.solid(p.body(union(disc(0.5, -24, 7.8), polygon(-6, -26, -7, -36, 3, -31))), team, 2.2)
	c.flat(p.body(oval(3.4, -22.6, 5.6, 5)), ink)
	c.flat(p.body(oval(3.5, -22.4, 4.8, 4.2)), skin)
	eyes(c, p)
	pull := 7 * min(p.swing, 0)
	c.flat(p.body(line(0.45, 11, -27, 10+pull, -15, 11, -3)), cream)
	c.solid(p.body(line(0.9, 11, -27, 15, -22, 17, -15, 15, -8, 11, -3)), straw, 0.8)
	if pull < 0 {
		c.solid(p.body(line(0.4, 3, -15, 22, -15)), cream, 0)
	}
	c.solid(p.body(disc(15, -14, 2)), skin, 0.8)
}
