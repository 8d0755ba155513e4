package colony

import (
	"slices"
	"sync"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

func drawings() []world.Drawing {
	return slices.Concat([]world.Drawing{
		world.DrawGo(func(*world.View) ([]world.Shape, error) { return ground(), nil }),
		each(`SELECT entity_id, player_id, x, y, (uptime - born) / lifetime AS age FROM Remains JOIN Expiry USING (entity_id), time
			ORDER BY entity_id`, drawRemains),
		each(`SELECT entity_id, player_id, x, y, (uptime - born) / lifetime AS age FROM Beacon JOIN Expiry USING (entity_id), time
			ORDER BY entity_id`, drawBeacon),
		each(`SELECT entity_id, x, y, amount, worth, (uptime - born - lifetime + 10) / 6 AS spoilt
			FROM Food JOIN Expiry USING (entity_id), time ORDER BY entity_id`, drawFood),
	}, antLayers(), []world.Drawing{
		each(`SELECT entity_id, player_id, x, y, substr(name, 1, 12) AS name, 1.0 * score / goal AS progress
			FROM Nest JOIN player ON player.id = player_id, round ORDER BY entity_id`, drawNest),
		world.DrawGo(drawScoreboard),
	})
}

// goldenAngle spaces things as evenly as the seeds of a sunflower.
const goldenAngle = 2.399963229728653

var ground = sync.OnceValue(func() canvas {
	var c canvas
	c.rect(vector{}, middle.times(2), soil)
	scatter := func(i, kind int64, margin uint64) vector {
		return vector{
			float64(margin + liking(i, kind)>>32%(fieldWidth-2*margin)),
			float64(margin + liking(kind, i+1000)>>32%(fieldHeight-2*margin)),
		}
	}
	for i := range int64(18) {
		for _, radius := range []float64{80, 56} {
			c.circle(scatter(i, 3, 84), radius-float64(i), faded(moss, 0.05))
		}
	}
	for i := range int64(160) {
		c.circle(scatter(i, 1, 4), float64(2+i%3)*0.5, faded(chalk, 0.06))
	}
	for i := range int64(60) {
		for _, blade := range []vector{{-4, -6}, {0.5, -9}, {5, -5}} {
			c.line(scatter(i, 2, 12), blade, 1.2, faded(moss, 0.6))
		}
	}
	return c
})

// mark is something of a player's that fades. Age runs from 0 to 1.
type mark struct {
	EntityID  int64
	PlayerID  int
	X, Y, Age float64
}

func drawRemains(c *canvas, _ *world.View, m mark) {
	burst := dmath.MulAdd(9, dmath.Sqrt(clamp(6*m.Age)), 2)
	for i := range 5 {
		offset := heading(dmath.MulAdd(float64(i), goldenAngle, m.X)).times(burst)
		c.circle(vector{m.X, m.Y}.plus(offset), 1.4, faded(colorOf(m.PlayerID), 0.7*(1-m.Age)))
	}
}

func drawBeacon(c *canvas, v *world.View, m mark) {
	at, paint := vector{m.X, m.Y}, colorOf(m.PlayerID)
	strength := 0.45
	if m.PlayerID == v.Player {
		strength = 1
	}
	c.circle(at, beaconRadius*dmath.Sqrt(clamp(80*m.Age)), faded(paint, 0.12*strength))
	c.identify(m.EntityID)
	c.dial(at, beaconRadius, 1-m.Age, faded(paint, strength))
	c.line(at, vector{0, -38}, 1.6, faded(chalk, strength))
	c.rect(at.plus(vector{0.8, -38}), vector{15, 10}, faded(paint, strength))
}

type patch struct {
	EntityID             int64
	X, Y, Amount, Spoilt float64
	Worth                int
}

func drawFood(c *canvas, _ *world.View, p patch) {
	at, fresh := vector{p.X, p.Y}, berry
	if p.Worth > 1 {
		fresh = honey
	}
	paint := blend(fresh, mold, p.Spoilt)
	berries := float64(p.Amount * 0.5)
	radius := dmath.MulAdd(4.2, dmath.Sqrt(berries), 8)
	c.circle(at, radius, faded(paint, 0.1))
	c.identify(p.EntityID)
	for i := 0.0; i < berries; i++ {
		offset := heading(dmath.MulAdd(i, goldenAngle, p.X)).times(4.2 * dmath.Sqrt(i+0.3))
		c.circle(at.plus(offset), 3.3*dmath.Sqrt(clamp(berries-i)), blend(paint, soil, float64(int(i)%3)*0.16))
	}
	if p.Worth > 1 {
		c.label(at.plus(vector{0, radius + 2}), 14, "honey ×3", paint)
	}
}

type mound struct {
	EntityID       int64
	PlayerID       int
	X, Y, Progress float64
	Name           string
}

func drawNest(c *canvas, v *world.View, m mound) {
	at, paint := vector{m.X, m.Y}, colorOf(m.PlayerID)
	c.circle(at, 36, faded(paint, 0.08))
	c.circle(at, 23, blend(soil, paint, 0.35))
	c.identify(m.EntityID)
	c.circle(at, 17, blend(soil, paint, 0.65))
	c.circle(at, 11, paint)
	c.circle(at, 7, night)
	c.dial(at, 30, 1, faded(paint, 0.2))
	c.dial(at, 30, m.Progress, paint)
	c.label(at.plus(vector{0, 38}), 16, m.Name, paint)
	if m.PlayerID == v.Player {
		tip := at.plus(vector{0, dmath.MulAdd(2, dmath.Sin(4*v.Time), -40)})
		c.line(tip, vector{-7, -7}, 2.5, chalk)
		c.line(tip, vector{7, -7}, 2.5, chalk)
		c.label(tip.plus(vector{0, -28}), 17, "you", chalk)
	}
}
