package colony

import (
	"image/color"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

// pose is an ant as it is drawn.
type pose struct {
	id          int64
	at, forward vector
	paint       color.NRGBA
	cargo       int
	fighting    bool
}

// poses is derived so that all layers of one picture share one query.
var poses = world.Derive(func(r world.Reader) ([]pose, error) {
	rows, err := world.Select[struct {
		EntityID        int64
		PlayerID, Cargo int
		Fighting        bool
		X, Y, VX, VY    float64
	}](r, `SELECT entity_id, player_id, cargo, fighting, p.x, p.y, v.x AS vx, v.y AS vy
		FROM Ant JOIN Position AS p USING (entity_id) JOIN Velocity AS v USING (entity_id) ORDER BY entity_id`)
	all := make([]pose, len(rows))
	for i, a := range rows {
		all[i] = pose{
			id:       a.EntityID,
			at:       vector{a.X, a.Y},
			forward:  vector{a.VX, a.VY}.unit(),
			paint:    colorOf(a.PlayerID),
			cargo:    a.Cargo,
			fighting: a.Fighting,
		}
	}
	return all, err
}, "Ant", "Position", "Velocity")

func antLayers() []world.Drawing {
	return []world.Drawing{
		antLayer(drawClash),
		antLayer(legs(-0.7)), antLayer(legs(0)), antLayer(legs(0.7)),
		antLayer(segment(-4.2, 2.9)), antLayer(segment(0, 1.7)), antLayer(segment(3.4, 2.1)),
		antLayer(drawCargo),
	}
}

// antLayer draws one part of every ant, since an id stands for one shape in a layer.
func antLayer(part func(c *canvas, p pose, time float64)) world.Drawing {
	return world.DrawGo(func(v *world.View) ([]world.Shape, error) {
		all, err := poses.Get(v)
		c := make(canvas, 0, len(all))
		for _, p := range all {
			before := len(c)
			part(&c, p, v.Time)
			if len(c) > before {
				c.identify(p.id)
			}
		}
		return c, err
	})
}

func segment(ahead, radius float64) func(*canvas, pose, float64) {
	return func(c *canvas, p pose, _ float64) { c.circle(p.at.plus(p.forward.times(ahead)), radius, p.paint) }
}

// legs draws two opposite legs as one line through the body.
func legs(slant float64) func(*canvas, pose, float64) {
	return func(c *canvas, p pose, time float64) {
		stride := dmath.Sin(dmath.MulAdd(time, 30, float64(p.id%7)+float64(4*slant*slant)))
		leg := p.forward.across().plus(p.forward.times(dmath.MulAdd(stride, 0.25, slant))).times(4.2)
		c.line(p.at.minus(leg), leg.times(2), 0.8, faded(p.paint, 0.7))
	}
}

func drawClash(c *canvas, p pose, time float64) {
	if p.fighting {
		flicker := dmath.Sin(dmath.MulAdd(time, 20, float64(p.id%7)))
		c.circle(p.at.plus(p.forward.times(5)), dmath.MulAdd(flicker, 2, 8), faded(rgb(0xff3b30), 0.3))
	}
}

func drawCargo(c *canvas, p pose, _ float64) {
	switch jaws := p.at.plus(p.forward.times(7.5)); {
	case p.cargo > 1:
		c.circle(jaws, 3.4, honey)
	case p.cargo == 1:
		c.circle(jaws, 2.8, berry)
	}
}
