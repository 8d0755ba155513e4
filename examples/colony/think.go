package colony

import "github.com/tickbase/tickbase/world"

// Distances are in world units, and speeds in units a second.
const (
	fieldWidth, fieldHeight = 1280, 720

	walkSpeed, carrySpeed, fightSpeed = 90, 75, 12

	reach        = 14 // to bite, pick up or put down
	rivalSight   = 30
	foodSight    = 55
	beaconRadius = 45
	// Within homeGround of its nest an ant sees twice as far and bites twice as hard.
	homeGround = 80

	// bitePerSecond is the mean harm of a fighting ant. Full health is 1.
	bitePerSecond = 0.6
)

var middle = vector{fieldWidth / 2, fieldHeight / 2}

// What an ant does to others. ?1 is the ant and ?2 its target. Two may want the
// last berry, so the statements check again what the ant saw.
const (
	bite   = `UPDATE Ant SET health = health - ?3 WHERE entity_id = ?2`
	pickUp = `
		UPDATE Ant SET cargo = worth FROM Food WHERE Ant.entity_id = ?1 AND Food.entity_id = ?2 AND amount >= 1;
		UPDATE Food SET amount = amount - 1 WHERE entity_id = ?2 AND changes()`
	steal = `
		UPDATE Nest SET score = score - 1 WHERE entity_id = ?2 AND score > 0 AND (SELECT ended IS NULL FROM round);
		UPDATE Ant SET cargo = 1 WHERE entity_id = ?1 AND changes()`
	deliver = `
		UPDATE Nest SET score = score + cargo, larder = min(60, larder + cargo)
		FROM Ant, round WHERE Ant.entity_id = ?1 AND Nest.entity_id = ?2 AND ended IS NULL;
		UPDATE Ant SET cargo = 0, health = 1 WHERE entity_id = ?1`
)

// think lets a third of the ants decide where to go, on all cores.
func think(ctx *world.Ctx) error {
	field, err := sense(ctx)
	if err != nil {
		return err
	}
	turn := ctx.Turns(3)
	return world.ParEach3(ctx, turn, func(e world.Entity, a *ant, p *position, v *velocity) {
		if a.Health <= 0 {
			return
		}
		m := mind{ant: a, ctx: ctx, field: &field, self: e, at: vector(*p), facing: vector(*v).unit(), dt: turn.Dt()}
		*v = velocity(m.decide())
	})
}

// mind is one ant during its turn.
type mind struct {
	*ant
	ctx        *world.Ctx
	field      *senses
	self       world.Entity
	at, facing vector
	dt         float64
}

// decide does the most pressing thing, and returns the ant's new velocity.
func (m *mind) decide() vector {
	m.Fighting = false
	home := m.field.home(m.PlayerID)
	if m.Cargo > 0 {
		return m.visit(home, carrySpeed, deliver)
	}
	beacon, led := m.field.beaconFor(m.self.ID, m.PlayerID)
	victim, raiding := nearestForeign(m.field.nests, m.PlayerID, beacon.at(), beaconRadius)
	if led && raiding && m.at.within(homeGround, victim.at()) { // raiders grab and run rather than fight
		return m.visit(victim, walkSpeed, steal)
	}
	vigour := 1.0
	if m.at.within(homeGround, home.at()) {
		vigour = 2
	}
	if rival, found := nearestForeign(m.field.ants, m.PlayerID, m.at, rivalSight*vigour); found {
		return m.attack(rival, vigour)
	}
	if led {
		return m.follow(beacon.at())
	}
	return m.forage()
}

func (m *mind) forage() vector {
	if food, found := nearestForeign(m.field.food, m.PlayerID, m.at, foodSight); found {
		return m.visit(food, walkSpeed, pickUp)
	}
	return m.wander()
}

func (m *mind) attack(rival thing, vigour float64) vector {
	if !m.at.within(reach, rival.at()) {
		return m.toward(rival.at(), walkSpeed)
	}
	m.Fighting = true
	m.later(bite, m.self.ID, rival.EntityID, 2*m.ctx.Rand(m.self.ID, "bite")*bitePerSecond*vigour*m.dt)
	return m.toward(rival.at(), fightSpeed)
}

// follow walks to a beacon, and gathers the food beside it.
func (m *mind) follow(beacon vector) vector {
	if food, found := nearestForeign(m.field.food, m.PlayerID, beacon, beaconRadius); found {
		return m.visit(food, walkSpeed, pickUp)
	}
	if !m.at.within(beaconRadius, beacon) {
		return m.toward(beacon, walkSpeed)
	}
	return m.forage()
}

// visit walks to a place, does the deed there and turns round.
func (m *mind) visit(place thing, speed float64, deed string) vector {
	if !m.at.within(reach, place.at()) {
		return m.toward(place.at(), speed)
	}
	m.later(deed, m.self.ID, place.EntityID)
	return m.facing.times(-speed)
}

func (m *mind) wander() vector {
	const margin = 20
	if m.at.X < margin || m.at.X > fieldWidth-margin || m.at.Y < margin || m.at.Y > fieldHeight-margin {
		return m.toward(middle, walkSpeed)
	}
	return m.weave(m.facing, carrySpeed)
}

func (m *mind) toward(place vector, speed float64) vector {
	return m.weave(place.minus(m.at).unit().plus(m.facing.times(0.6)).unit(), speed)
}

// weave strays a little from a direction, and each ant has its own pace,
// which spreads a crowd into a trail.
func (m *mind) weave(direction vector, speed float64) vector {
	stray := direction.across().times(m.ctx.Rand(m.self.ID) - 0.5)
	pace := float64(80+m.self.ID*17%41) / 100
	return direction.plus(stray).unit().times(speed * pace)
}

// later changes other rows after the parallel loop, in order of ant.
func (m *mind) later(sql string, args ...any) {
	ctx := m.ctx
	m.self.Later(func() error { return ctx.Exec(sql, args...) })
}
