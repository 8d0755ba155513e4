package world_test

// Go systems on component tables.

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

type (
	// Mixed has a field of each kind that takes its own way, and one that is no column.
	Mixed struct {
		EntityID int64
		A, B     float64
		Narrow   float32
		Count    int64
		Small    int8
		Flag     bool
		Whole    float64
		Scratch  []int `db:"-"`
	}
	Pair struct{ U, V float64 }
	Tag  struct{}
)

// twinSetup has gaps, NULLs and several chunks. Each table is a component if its name is among the given.
func twinSetup(seed uint64, components ...string) string {
	setup := ""
	for _, table := range [][2]string{
		{"Mixed", "a REAL, b REAL NOT NULL, narrow REAL, count INTEGER, small INTEGER NOT NULL, flag INTEGER, whole INTEGER, unused REAL"},
		{"Pair", "v REAL, u REAL"}, {"Tag", "unused INTEGER"},
	} {
		if strings.Contains(fmt.Sprint(components), table[0]) {
			setup += fmt.Sprintf("CREATE VIRTUAL TABLE %s USING component(%s);", table[0], table[1])
		} else {
			setup += fmt.Sprintf("CREATE TABLE %s(%s, %s) STRICT;", table[0], component, table[1])
		}
	}
	count, apart, share := []int{30, 700, 8300}[seed%3], []int{1, 90}[seed/3%2], []float64{1, 0.6}[seed/6%2]
	return setup + fmt.Sprintf(`
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO entity(id) SELECT i * %d - 9 FROM n;
		INSERT INTO Mixed SELECT id, iif(id %% 5, id, NULL), 1, 0.1, nullif(id %% 4, 0), id %% 9, NULL, 3, 7 FROM entity WHERE rand(id) < %v;
		INSERT INTO Pair SELECT id, rand(id, 1), id FROM entity WHERE rand(id, 2) < %[3]v;
		INSERT INTO Tag(entity_id) SELECT id FROM entity WHERE id %% 3`, count, apart, share)
}

var twinSystems = []world.System{
	world.Go("parallel", func(c *world.Ctx) error {
		return world.ParEach2(c, world.All, func(e world.Entity, m *Mixed, p *Pair) {
			if m.EntityID != e.ID || m.Scratch != nil {
				panic("an item is not as it should be")
			}
			m.Scratch = []int{1}
			p.U, m.B = p.U+float64(p.V*m.B), -m.B*float64(e.ID%2)
			switch int(c.Rand(e.ID) * 200) {
			case 0:
				p.V, m.A = math.NaN(), math.Inf(1)
			case 1:
				m.Count, m.Small, m.Flag, m.Narrow, m.Whole = m.Count+1, -m.Small, !m.Flag, m.Narrow*2, m.Whole*2
			case 2:
				other, _, _ := world.Get[Pair](c, e.ID+1)
				m.A = other.U
			case 3:
				e.Later(func() error { return c.Add(e.ID, Pair{U: m.B, V: p.U}) })
			case 4:
				e.Spawn("child", p, Tag{})
			case 5:
				e.Despawn()
			}
		})
	}),
	world.Go("meddling", func(c *world.Ctx) (err error) {
		return errors.Join(world.Each3(c, c.Turns(2), func(e world.Entity, _ *Tag, p *Pair, m *Mixed) {
			p.V++
			m.Count--
			switch int(c.Rand(e.ID) * 300) {
			case 0:
				err = errors.Join(err, c.Exec("UPDATE Pair SET u = u + 1, v = 0 WHERE entity_id < ?", e.ID+300))
			case 1:
				err = errors.Join(err, c.Despawn(e.ID+2))
			case 2:
				err = errors.Join(err, world.Remove[Pair](c, e.ID))
			case 4:
				m.B = math.NaN() // which would not fit, if the row stayed
				err = errors.Join(err, c.Despawn(e.ID))
			case 3:
				_, failure := c.Spawn("new", Pair{U: 1}, &Mixed{B: 2}, Tag{})
				err = errors.Join(err, failure)
			}
		}), err)
	}),
	world.Go("twice", func(c *world.Ctx) error {
		return world.Each2(c, world.All, func(_ world.Entity, first, second *Pair) { first.U, second.V = second.V, first.U })
	}),
}

func TestLoopsGiveOnComponentsWhatTheyGiveOnOrdinaryTables(t *testing.T) {
	for seed := range uint64(12) {
		var want string
		for i, components := range [][]string{nil, {"Mixed", "Pair", "Tag"}, {"Pair"}} {
			w := fromGo(t, twinSetup(seed, components...), twinSystems...)
			w.Probe = world.Probe{Workers: 1 + 2*i, RowByRow: seed%4 == 1}
			steps(t, w, 2)
			got, err := ask(w, "SELECT * FROM entity LEFT JOIN Mixed m ON m.entity_id = id LEFT JOIN Pair p ON p.entity_id = id")
			must(t, err)
			if i == 0 {
				want = got
			}
			testkit.Equal(t, fmt.Sprint("seed ", seed, " with ", components, " gives the same"), got == want, true)
			testkit.Equal(t, "the hash from scratch", restored(t, w).Hash(), w.Hash())
		}
	}
}

func TestAValueThatDoesNotFitFailsALoopOverComponentsAsAnyOther(t *testing.T) {
	for want, change := range map[string]func(*Mixed){
		"NOT NULL constraint failed: Mixed.b":                   func(m *Mixed) { m.B = math.NaN() },
		"cannot store REAL value in INTEGER column Mixed.whole": func(m *Mixed) { m.Whole = 0.5 },
		"panic at": func(*Mixed) { panic("no") },
	} {
		for _, components := range []string{"", "Mixed"} {
			w := fromGo(t, twinSetup(2, components), world.Go("s", func(c *world.Ctx) error {
				return world.ParEach(c, world.All, func(e world.Entity, m *Mixed) {
					m.A++
					if e.ID > 5000 {
						change(m)
					}
				})
			}))
			before := w.Hash()
			errorHas(t, w.Step(background), want)
			testkit.Equal(t, "hash", w.Hash(), before)
		}
	}
	w := fromGo(t, twinSetup(2, "Mixed")+"; UPDATE Mixed SET small = 300 WHERE entity_id = 8000", world.Go("s", func(c *world.Ctx) error {
		return world.Each(c, world.All, func(world.Entity, *Mixed) { t.Error("an entity was visited") })
	}))
	errorHas(t, w.Step(background), "field Mixed.Small is a int8, and cannot hold 300")
}

func TestGoAllocatesNoBytesForEachEntityOfAComponent(t *testing.T) {
	const count = 20_000
	type Extra struct{ N int64 }
	for name, run := range map[string]func(*world.Ctx) error{
		"Each2":     moveEach,
		"EachBatch": moveBatches,
		"ParEach and Get": func(c *world.Ctx) error {
			return world.ParEach(c, c.Turns(2), func(e world.Entity, p *Position) {
				v, _, _ := world.Get[LinearVelocity](c, e.ID)
				p.X += v.X
			})
		},
		"mixed": func(c *world.Ctx) error {
			err := world.Each2(c, world.All, func(_ world.Entity, x *Extra, p *Position) { x.N, p.X = x.N+1, p.X+1 })
			return errors.Join(err, moveEach(c))
		},
		"Scan2": func(c *world.Ctx) error { return world.Scan2(c, func(int64, Position, LinearVelocity) {}) },
		"Nearby": func(c *world.Ctx) error {
			near, err := world.Nearby[Position](c, 0.005)
			return errors.Join(err, world.ParEach(c, world.All, func(_ world.Entity, p *Position) {
				for _, other := range near.Within(p.X, p.Y, 0.005) {
					p.Z += other.X
				}
			}))
		},
		"Spawn, Remove and Despawn": func(c *world.Ctx) error {
			for i := range count / 4 {
				id, err := c.Spawn("new", Position{X: float64(i)}, &LinearVelocity{})
				if err := errors.Join(err, world.Remove[Position](c, id), c.Despawn(id)); err != nil {
					return err
				}
			}
			return nil
		},
	} {
		extra := fmt.Sprintf("CREATE TABLE Extra(%s, n INTEGER); INSERT INTO Extra SELECT id, 0 FROM entity", component)
		w := fromGo(t, crowd(count, 1)+extra, world.Go("s", run))
		w.Probe.Workers = 1
		steps(t, w, 2)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		steps(t, w, 1)
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > count/4 {
			t.Errorf("%s allocates %d bytes for %d entities", name, bytes, count)
		}
	}
}

func TestBatchesOfColumnsGiveWhatEachGives(t *testing.T) {
	setup := crowd(9000, 1) + "DELETE FROM LinearVelocity WHERE x > 0.4 AND entity_id > 5000; UPDATE Position SET z = NULL WHERE x < 0.001"
	byEach, byBatch := fromGo(t, setup, world.Go("s", moveEach)), fromGo(t, setup, world.Go("s", moveBatches))
	steps(t, byEach, 2)
	steps(t, byBatch, 2)
	testkit.Equal(t, "hash", byBatch.Hash(), byEach.Hash())

	type troops struct {
		IDs   []int64 `db:"Soldier.entity_id"`
		Teams []int32 `db:"soldier.Team"`
	}
	w := fromGo(t, army, world.Go("s", func(c *world.Ctx) error {
		return world.ParEachBatch(c, world.All, func(b *troops) {
			for i, id := range b.IDs {
				b.Teams[i] += int32(id)
			}
		})
	}))
	steps(t, w, 1)
	expect(t, w, "SELECT team FROM Soldier", "9 5008")
}

func batchError[T any](t *testing.T) error {
	return fromGo(t, army, world.Go("s", func(c *world.Ctx) error { return world.EachBatch(c, world.All, func(*T) {}) })).Step(background)
}

func TestABatchThatDoesNotFitGetsAClearError(t *testing.T) {
	errorHas(t, batchError[int](t), "use a struct of slices")
	errorHas(t, batchError[struct{ X []float64 }](t), "with a tag such as")
	errorHas(t, batchError[struct {
		X []int64 `db:"entity.id"`
	}](t), "entity is no component table")
	errorHas(t, batchError[struct {
		X []float64 `db:"Position.w"`
	}](t), "Position has no column w: it has entity_id, x, y")
}

func TestNeighboursAreThoseThatLookingAtEveryoneFinds(t *testing.T) {
	const spread = `UPDATE Position SET x = floor(x * 200) - 100, y = y * 200; UPDATE Position SET x = 9e999 WHERE entity_id = 5;
		UPDATE Position SET x = -1e300, y = NULL WHERE entity_id = 6`
	random := rand.New(rand.NewPCG(1, 2))
	for _, setup := range []string{crowd(3000, 3) + spread, ordinary(crowd(3000, 3)) + spread, crowd(1, 1) + "DELETE FROM entity"} {
		var kept *world.Neighbours[Position]
		must(t, fromGo(t, setup).View(background, func(v *world.View) (err error) {
			kept, err = world.Nearby[Position](v, 5)
			// A view has a limit on its time, so everyone is read and named just once.
			var everyone []Position
			var names []string
			must(t, world.Scan(v, func(id int64, p Position) { everyone, names = append(everyone, p), append(names, fmt.Sprint(id, p.Z)) }))
			for range 100 {
				x, y := math.Floor(random.Float64()*220-110), random.Float64()*200
				radius := []float64{0, 1, 5, 5, 30, 1e9, -1, math.NaN()}[random.IntN(8)]
				var got, want []string
				for id, p := range kept.Within(x, y, radius) {
					got = append(got, fmt.Sprint(id, p.Z))
				}
				for i, p := range everyone {
					if math.Hypot(p.X-x, p.Y-y) <= radius {
						want = append(want, names[i])
					}
				}
				testkit.Equal(t, fmt.Sprint("around ", x, y, radius), strings.Join(got, ","), strings.Join(want, ","))
			}
			_, withoutPlace := world.Nearby[Tag](v, 1)
			_, withoutRadius := world.Nearby[Position](v, 0)
			errorHas(t, errors.Join(withoutPlace, withoutRadius), "Tag", "a radius above 0")
			return err
		}))
		errorHas(t, fromGo(t, "", world.Go("late", func(*world.Ctx) error {
			for range kept.Within(0, 0, 1) {
				t.Error("expired neighbours were found")
			}
			return nil
		})).Step(background), "after the function that made them")
	}
}

func TestSpawnManyGivesEachItsOwnOrAllTheSame(t *testing.T) {
	type Soldier struct{ Team int }
	type Position struct{ X, Y float64 }
	type Name struct{ Text string }
	w := fromGo(t, army+"CREATE TABLE Name("+component+", text TEXT)", world.Go("s", func(c *world.Ctx) error {
		_, tooFew := c.SpawnMany("x", 3, []Position{{}})
		_, negative := c.SpawnMany("x", -1)
		_, none := c.SpawnMany("x", 1, nil)
		errorHas(t, errors.Join(tooFew, negative, none), "give one for each", "-1 entities", "is nil")
		ids, err := c.SpawnMany("troop", 2, []Position{{1, 2}, {3, 4}}, &Soldier{Team: 9}, []Name{{"x"}, {"y"}})
		noIDs, failure := c.SpawnMany("nobody", 0, Soldier{})
		testkit.Equal(t, "ids", fmt.Sprint(ids, noIDs), "[5001 5002] []")
		return errors.Join(err, failure)
	}))
	steps(t, w, 1)
	expect(t, w, `SELECT name, x, team, hp, text FROM entity JOIN Position p ON p.entity_id = id
		JOIN Soldier USING (entity_id) JOIN Name USING (entity_id)`, "troop,1,9,60,x troop,3,9,60,y")
}

func TestDeriveSeesComponents(t *testing.T) {
	type Soldier struct{ HP float64 }
	builds := 0
	health := world.Derive(func(r world.Reader) (sum float64, err error) {
		builds++
		err = world.Scan(r, func(_ int64, s Soldier) { sum += s.HP })
		return sum, err
	}, "soldier")
	var seen []float64
	w := fromGo(t, army, world.Go("s", func(c *world.Ctx) error {
		for _, sql := range []string{"SELECT 1", "UPDATE Position SET x = 0", "UPDATE Soldier SET hp = 1", "DELETE FROM entity WHERE id = 2"} {
			must(t, c.Exec(sql))
			sum, err := health.Get(c)
			must(t, err)
			seen = append(seen, sum)
		}
		return nil
	}))
	steps(t, w, 1)
	testkit.Equal(t, "sums and builds", fmt.Sprint(seen, builds), "[120 120 2 1] 3")

	for _, read := range []func(world.Reader) error{
		func(r world.Reader) error { return world.Scan(r, func(int64, Soldier) {}) },
		func(r world.Reader) error {
			_, _, err := world.Get[Soldier](r, 2)
			return err
		},
	} {
		stray := world.Derive(func(r world.Reader) (int, error) { return 0, read(r) }, "Position")
		errorHas(t, w.View(background, func(v *world.View) error {
			_, err := stray.Get(v)
			return err
		}), "name that table in Derive")
	}
}

func TestSelectTakesEmbeddedStructs(t *testing.T) {
	type moving struct {
		ID int64
		Position
		LinearVelocity
	}
	type aimed struct {
		Position
		LinearVelocity `db:"v"`
	}
	w := fromGo(t, crowd(1, 7)+"UPDATE Position SET x = 1, y = 2, z = 3; UPDATE LinearVelocity SET x = 4, y = 5, z = 6")
	must(t, w.View(background, func(v *world.View) error {
		const from = " FROM Position p JOIN LinearVelocity v USING (entity_id)"
		inOrder, err := world.Select[moving](v, "SELECT p.x, p.y, p.z, v.x, v.y, v.z, entity_id AS id"+from)
		byPrefix, failure := world.Select[aimed](v, "SELECT v.x AS vx, v.y AS v_y, v.z AS vz, p.x, p.y, p.z"+from)
		testkit.Equal(t, "rows", fmt.Sprint(inOrder, byPrefix), "[{7 {1 2 3} {4 5 6}}] [{{1 2 3} {4 5 6}}]")
		_, missing := world.Select[moving](v, "SELECT 1 AS id, x, y, z FROM Position")
		errorHas(t, missing, "field LinearVelocity.X has no column")
		return errors.Join(err, failure)
	}))
}

func TestDerivedNeighboursStayValid(t *testing.T) {
	type Position struct{ X, Y float64 }
	trees := world.Derive(func(r world.Reader) (*world.Neighbours[Position], error) { return world.Nearby[Position](r, 3) }, "Position")
	var found []int64
	w := fromGo(t, army, world.Go("s", func(c *world.Ctx) error {
		near, err := trees.Get(c)
		_, other := world.Nearby[Position](c, 1)
		for id := range near.Within(0, 0, 5) {
			found = append(found, id)
		}
		return errors.Join(err, other)
	}))
	steps(t, w, 2)
	testkit.Equal(t, "found", fmt.Sprint(found), "[1 2 1 2]")
}

func TestAnEntityThatIsKeptReachesNoLaterLoop(t *testing.T) {
	for _, setup := range []string{crowd(3, 1), ordinary(crowd(3, 1))} {
		w := fromGo(t, setup, world.Go("s", func(c *world.Ctx) error {
			var kept world.Entity
			err := world.Each(c, world.All, func(e world.Entity, _ *Position) { kept = e })
			return errors.Join(err, world.Each(c, world.All, func(world.Entity, *Position) { kept.Despawn() }))
		}))
		steps(t, w, 1)
		expect(t, w, "SELECT count(*) FROM Position", "3")
	}
}
