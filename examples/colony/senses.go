package colony

import "github.com/tickbase/tickbase/world"

// thing is something that an ant can notice. Food belongs to player 0.
type thing struct {
	EntityID int64
	PlayerID int
	X, Y     float64
}

func (t thing) at() vector { return vector{t.X, t.Y} }

// things keeps a query's rows until its tables change.
func things(sql string, tables ...string) *world.Derived[[]thing] {
	return world.Derive(func(r world.Reader) ([]thing, error) { return world.Select[thing](r, sql) }, tables...)
}

var (
	allNests   = things("SELECT entity_id, player_id, x, y FROM Nest ORDER BY entity_id", "Nest")
	allBeacons = things("SELECT entity_id, player_id, x, y FROM Beacon ORDER BY entity_id", "Beacon")
	allFood    = things("SELECT entity_id, 0 AS player_id, x, y FROM Food WHERE amount >= 1 ORDER BY entity_id", "Food")
)

// senses is the field as it was before any ant's turn. Ants share it and only read it.
type senses struct{ nests, beacons, food, ants []thing }

func sense(r world.Reader) (s senses, err error) {
	s.nests, err = allNests.Get(r)
	if err != nil {
		return s, err
	}
	s.beacons, err = allBeacons.Get(r)
	if err != nil {
		return s, err
	}
	s.food, err = allFood.Get(r)
	if err != nil {
		return s, err
	}
	s.ants, err = world.Select[thing](r,
		"SELECT entity_id, player_id, x, y FROM Ant JOIN Position USING (entity_id) WHERE health > 0 ORDER BY entity_id")
	return s, err
}

// nearestForeign finds the nearest thing in range that is not the player's own.
// A few hundred ants are quicker to scan than to index.
func nearestForeign(things []thing, player int, from vector, distance float64) (nearest thing, found bool) {
	least := distance * distance
	for _, t := range things {
		if squared := t.at().minus(from).squared(); squared < least && t.PlayerID != player {
			nearest, found = t, true
			least = squared
		}
	}
	return nearest, found
}

func (s *senses) home(player int) thing {
	for _, nest := range s.nests {
		if nest.PlayerID == player {
			return nest
		}
	}
	return thing{X: middle.X, Y: middle.Y}
}

// beaconFor shares a player's ants among its beacons. Each ant follows the one
// that it likes best, so a new beacon takes its share and leaves the rest alone.
func (s *senses) beaconFor(ant int64, player int) (chosen thing, found bool) {
	var most uint64
	for _, beacon := range s.beacons {
		if like := liking(ant, beacon.EntityID); beacon.PlayerID == player && like >= most {
			chosen, found = beacon, true
			most = like
		}
	}
	return chosen, found
}

// liking is arbitrary but, unlike Ctx.Rand, the same on every tick.
func liking(ant, beacon int64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	mixed := (uint64(ant)*golden ^ uint64(beacon)) * golden
	return (mixed ^ mixed>>32) * golden
}
