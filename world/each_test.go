package world_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func once(t *testing.T, setup string, run func(*world.Ctx) error) (*world.World, error) {
	t.Helper()
	w := fromGo(t, setup, world.Go("s", run))
	return w, w.Step(background)
}

func TestMovementInGoEqualsMovementInSQL(t *testing.T) {
	setup := movers(500) + "DELETE FROM Velocity WHERE entity_id % 3 = 0 OR entity_id BETWEEN 100 AND 200"
	inGo, inSQL := fromGo(t, setup, world.Go("move", moveGo)), fromGo(t, setup, world.SQL("move", moveSQL))
	before := inGo.Hash()
	steps(t, inGo, 5)
	steps(t, inSQL, 5)
	testkit.Equal(t, "hash", inGo.Hash(), inSQL.Hash())
	testkit.Equal(t, "moved", inGo.Hash() != before, true)
}

func TestTurnsAndRandMatchSQL(t *testing.T) {
	setup := movers(40) + "INSERT INTO entity(id) VALUES (-3); INSERT INTO Position VALUES (-3, 0, 0, 0)"
	inSQL := fromGo(t, setup, world.SQL("s", `
		UPDATE Position SET x = x + turn_dt(8), y = rand(entity_id * 1.0, 'é', 0.5, NULL, x'00ff', 1, -0.0)
		WHERE turn(8, entity_id)`).Every(10))
	inGo := fromGo(t, setup, world.Go("s", func(c *world.Ctx) error {
		turn := c.Turns(8)
		return world.ParEach(c, turn, func(e world.Entity, p *Position) {
			p.X, p.Y = p.X+turn.Dt(), c.Rand(e.ID, "é", 0.5, nil, []byte{0, 255}, true, uint8(0))
		})
	}).Every(10))
	for range 80 {
		steps(t, inSQL, 1)
		steps(t, inGo, 1)
		testkit.Equal(t, "hash", inGo.Hash(), inSQL.Hash())
	}
	expect(t, inGo, "SELECT count(*) FROM Position WHERE x >= 80.0 / 60 AND x < 160.0 / 60", "41")
}

func TestAParallelLoopGivesOneResultOnAnyNumberOfCores(t *testing.T) {
	breed := world.Go("breed", func(c *world.Ctx) error {
		return world.ParEach2(c, world.All, func(e world.Entity, p *Position, v *Velocity) {
			neighbour, _, _ := world.Get[Position](c, e.ID-1)
			p.X = neighbour.X + v.X
			if roll := c.Rand(e.ID); roll < 0.1 {
				e.Despawn()
			} else if roll < 0.2 {
				e.Spawn("child", p, v)
			}
		})
	})
	hashes := map[uint64]bool{}
	for _, workers := range []int{1, 2, 7} {
		w := fromGo(t, movers(300), breed)
		w.Probe.Workers = workers
		steps(t, w, 4)
		expect(t, w, "SELECT max(id) > 350, count(*) < 350 FROM entity", "1,1")
		hashes[w.Hash()] = true
	}
	testkit.Equal(t, "different results", len(hashes), 1)
}

func TestAParallelLoopRefusesWhatDependsOnOrder(t *testing.T) {
	for want, body := range map[string]func(*world.Ctx) error{
		"Entity.Later": func(c *world.Ctx) error { return c.Despawn(1) },
		"rand(key)":    func(c *world.Ctx) error { _, err := world.Select[int64](c, "SELECT random()"); return err },
		"inside":       moveGo,
		"panic at":     func(*world.Ctx) error { panic("boom") },
	} {
		_, err := once(t, movers(50), func(c *world.Ctx) error {
			return world.ParEach(c, world.All, func(e world.Entity, _ *Position) {
				err := body(c)
				e.Later(func() error { return err })
			})
		})
		errorHas(t, err, want)
	}
}

type Pet struct {
	EntityID int64
	Name     string
	LegCount uint8
	Mood     int16 `db:"temper"`
	Tame     bool
	Weight   float32
	Chip     []byte
	Cache    map[int]int `db:"-"`
}

const pets = "CREATE TABLE pet(" + component + ", name, leg_count, temper, tame, weight, chip, other DEFAULT 5);"

func TestOnlyChangedFieldsAreWrittenBack(t *testing.T) {
	w, err := once(t, pets+`INSERT INTO entity(id) VALUES (1), (2);
		INSERT INTO pet VALUES (1, NULL, 4.0, -2, 7, 3, 'text', 0), (2, 'b', 200, 0, 0, 0.1, NULL, 0)`,
		func(c *world.Ctx) error {
			return world.Each(c, world.All, func(e world.Entity, p *Pet) {
				if p.EntityID == 2 {
					*p = Pet{Name: "", LegCount: p.LegCount + 1, Mood: -9, Tame: true, Weight: float32(math.NaN()), Chip: []byte{1}}
				} else {
					must(t, c.Exec("UPDATE pet SET temper = 8 WHERE entity_id = ?", e.ID))
				}
			})
		})
	must(t, err)
	const stored = "SELECT entity_id, quote(name), quote(leg_count), temper, tame, quote(weight), quote(chip) FROM pet"
	expect(t, w, stored, "1,NULL,4.0,8,7,3,'text' 2,'',201,-9,1,NULL,X'01'")
}

func TestSpawnAddRemoveAndNestedQueries(t *testing.T) {
	type Tagged struct{}
	w, err := once(t, movers(3)+pets+"CREATE TABLE Tagged("+component+"); CREATE TABLE pair(a, b)", func(c *world.Ctx) error {
		id, err := c.Spawn("cat", Pet{Name: "tom"}, &Position{X: 1}, Tagged{})
		return errors.Join(err, c.Add(id, Pet{Name: "tim"}, Tagged{}), c.Add(2, Tagged{}), world.Remove[Position](c, 1), c.Despawn(3),
			world.Each2(c, world.All, func(outer world.Entity, _ *Tagged, _ *Position) {
				ids, err := world.Select[int64](c, "SELECT entity_id FROM Position WHERE entity_id != ?", outer.ID)
				must(t, err)
				must(t, world.Each(c, world.All, func(inner world.Entity, _ *Pet) {
					must(t, c.Exec("INSERT INTO pair VALUES (?, ?)", ids[0], inner.ID))
				}))
			}))
	})
	must(t, err)
	expect(t, w, "SELECT * FROM pair", "4,4 2,4")
	expect(t, w, "SELECT entity_id, name, other FROM pet", "4,tim,5")
	testkit.Equal(t, "hash from scratch", restored(t, w).Hash(), w.Hash())
}

func visitAll[T any](c *world.Ctx) error { return world.Each(c, world.All, func(world.Entity, *T) {}) }

func TestAStructThatDoesNotMatchItsTableNamesTheField(t *testing.T) {
	type (
		Extra   struct{ Hunger int }
		Typed   struct{ N string }
		Narrow  struct{ N int8 }
		Nested  struct{ N []int }
		Missing struct{}
		Keyless struct{}
	)
	setup := "INSERT INTO entity(id) VALUES (1); CREATE TABLE Keyless(entity_id);"
	for _, table := range []string{"Extra", "Typed", "Narrow", "Nested"} {
		setup += "CREATE TABLE " + table + "(" + component + ", n INTEGER); INSERT INTO " + table + " VALUES (1, 300);"
	}
	for want, run := range map[string]func(*world.Ctx) error{
		"Extra.Hunger has no column":              visitAll[Extra],
		"Typed.N is a string":                     visitAll[Typed],
		"Narrow.N is a int8, and cannot hold 300": visitAll[Narrow],
		"Nested.N is a []int":                     visitAll[Nested],
		"Missing has no table":                    visitAll[Missing],
		"entity_id INTEGER PRIMARY KEY":           visitAll[Keyless],
		"column b has no field": func(c *world.Ctx) error {
			_, err := world.Select[struct{ A int }](c, "SELECT 1 AS a, 2 AS b")
			return err
		},
		"1 arguments for 2":        func(c *world.Ctx) error { return c.Exec("SELECT ?, ?", 1) },
		"2 arguments for 1":        func(c *world.Ctx) error { return c.Exec("SELECT ?", 1, 2) },
		"argument 1 is a struct {": func(c *world.Ctx) error { return c.Exec("SELECT ?", struct{}{}) },
		"use ctx.Dt()":             func(c *world.Ctx) error { return c.Exec("SELECT ?", world.All.Dt()) },
		"0 turns":                  func(c *world.Ctx) error { return world.Each(c, c.Turns(0), func(world.Entity, *Missing) {}) },
	} {
		_, err := once(t, setup, run)
		errorHas(t, err, `system "s"`, want)
	}
}

func TestDerivedDataFollowsItsTables(t *testing.T) {
	builds := 0
	total := world.Derive(func(r world.Reader) ([]int64, error) {
		builds++
		return world.Select[int64](r, "SELECT total(v) FROM wall")
	}, "Wall")
	w := fromGo(t, "CREATE TABLE wall(v); CREATE TABLE seen(v)",
		world.On("build", "INSERT INTO wall VALUES (:x)"),
		world.Go("use", func(c *world.Ctx) error {
			sum, err := total.Get(c)
			must(t, err)
			return c.Exec("INSERT INTO seen VALUES (?)", sum[0])
		}))
	steps(t, w, 2)
	must(t, w.Step(background, world.Input{Action: "build", X: 5}))
	mustRun(t, w.Try(background, 1, world.Input{Action: "build", X: 7}))
	steps(t, w, 2)
	expect(t, w, "SELECT v FROM seen", "0 0 5 5 5")
	testkit.Equal(t, "builds", builds, 4)

	for sql, want := range map[string]string{
		"SELECT tick FROM time":                         "name that table",
		"SELECT total(v) FROM wall JOIN seen USING (v)": "reading seen",
		"SELECT rand()":                                 "more than the tables",
		"DELETE FROM wall":                              "only read",
	} {
		impure := world.Derive(func(r world.Reader) ([]float64, error) { return world.Select[float64](r, sql) }, "wall")
		errorHas(t, w.View(background, func(v *world.View) error { _, err := impure.Get(v); return err }), want)
	}
}

func TestATickAllocatesNoObjectsAndFewBytesPerEntity(t *testing.T) {
	const few, many, ticks = 300, 3000, 5
	perTick := func(entities int) (objects, bytes float64) {
		w := fromGo(t, movers(entities)+pets+"INSERT INTO pet(entity_id, name) SELECT id, 'rex' FROM entity",
			world.SQL("sql", moveSQL), world.Go("go", moveGo), world.Go("rand", func(c *world.Ctx) error {
				return world.Each(c, world.All, func(e world.Entity, p *Pet) { p.Weight = float32(c.Rand(e.ID, p.Name, 0.5)) })
			}))
		objects = testing.AllocsPerRun(ticks, func() { steps(t, w, 1) })
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		steps(t, w, ticks)
		runtime.ReadMemStats(&after)
		return objects, float64(after.TotalAlloc-before.TotalAlloc) / ticks
	}
	fewObjects, fewBytes := perTick(few)
	manyObjects, manyBytes := perTick(many)
	if manyObjects > fewObjects+2 {
		t.Errorf("%v allocations for %d entities, %v for %d", fewObjects, few, manyObjects, many)
	}
	// Each loop makes a slice of each of its components, and one copy of their text. Go rounds their sizes up.
	const rounding = 5
	bound := float64(unsafe.Sizeof(Position{})+unsafe.Sizeof(Velocity{})+unsafe.Sizeof(Pet{})) + float64(len("rex")) + rounding
	if perEntity := (manyBytes - fewBytes) / (many - few); perEntity > bound {
		t.Errorf("%.1f bytes for each entity, where %v are expected at most", perEntity, bound)
	}
}

func TestACtxCannotOutliveItsSystem(t *testing.T) {
	var kept *world.Ctx
	_, err := once(t, movers(1), func(c *world.Ctx) error { kept = c; return nil })
	must(t, err)
	errorHas(t, kept.Despawn(1), "had returned")
	errorHas(t, moveGo(kept), "had returned")
}

// A loop reads pages itself where it can, and asks SQLite where it cannot.
func TestALoopSeesWhatAQuerySees(t *testing.T) {
	type (
		A struct {
			EntityID, N int64
			S           string
		}
		B struct{ F float64 }
	)
	type joined struct {
		EntityID, N int64
		S           string
		F           float64
	}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)) // even odds, where rapid favours the first
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		count, stride := pick("0", "1500", "1500", "1500"), pick("1", "7", "1e15")
		ids := "(WITH RECURSIVE n(i) AS (SELECT -300 UNION ALL SELECT i + 1 FROM n LIMIT " + count + ") SELECT i * " + stride + " AS id FROM n)"
		setup := "CREATE TABLE a(skipped, s, entity_id INTEGER PRIMARY KEY, n)" + pick("", "", "", " WITHOUT ROWID") + ";" +
			"CREATE TABLE b(entity_id INTEGER PRIMARY KEY" + pick("", "", "", ", v AS (1)") + ");"
		text := "iif(rand(id) < 0.5, hex(randomblob(" + pick("1", "9", "90", "90", "90", "3000") + ")), NULL)"
		setup += "INSERT INTO a SELECT 'x', " + text + ", id, random() >> (abs(random()) % 64) FROM " + ids + ";" +
			"INSERT INTO b(entity_id) SELECT id FROM " + ids + "; ALTER TABLE b ADD COLUMN f REAL DEFAULT 2.5;" +
			pick("", "UPDATE b SET f = rand();", "UPDATE b SET f = iif(rand(entity_id) < 0.5, 3, rand());", "UPDATE b SET f = 1;")
		thin := "DELETE FROM a WHERE rand(entity_id) < " + pick("0", "0.5", "0.99") + ";" +
			"DELETE FROM b WHERE rand(entity_id, 1) < " + pick("0", "0.5", "0.99")
		turns := rapid.IntRange(1, 3).Draw(t, "turns")
		compare := func(c *world.Ctx) error {
			const query = "SELECT entity_id, n, s, f FROM a JOIN b USING (entity_id) WHERE turn(?, entity_id) ORDER BY 1"
			want, err := world.Select[joined](c, query, turns)
			var got []joined
			err = errors.Join(err, world.Each2(c, c.Turns(turns), func(_ world.Entity, a *A, b *B) {
				got = append(got, joined{EntityID: a.EntityID, N: a.N, S: a.S, F: b.F})
			}))
			if !slices.Equal(got, want) {
				return fmt.Errorf("the loop saw %d rows, the query %d, or they differ", len(got), len(want))
			}
			return err
		}
		systems := []world.System{world.SQL("thin", thin), world.Go("compare", compare)}
		w, err := world.New(background, world.Game{Name: "g", Setup: setup, Systems: systems}, world.Options{})
		must(t, err)
		defer w.Close()
		steps(t, w, 1)
	})
}

func TestWriteBackCopesWithFieldOrderTriggersAndVanishedRows(t *testing.T) {
	type Swapped struct{ B, A int }
	const setup = `CREATE TABLE Swapped(entity_id INTEGER PRIMARY KEY, a, b);
		INSERT INTO Swapped SELECT value, value, 0 FROM json_each('[1,2,3,4,5,6,90]');`
	const deletesNext = "CREATE TRIGGER g BEFORE UPDATE ON Swapped WHEN old.a = 4 BEGIN DELETE FROM Swapped WHERE a = 5; END"
	for _, trigger := range []string{"", deletesNext} {
		w, err := once(t, setup+trigger,
			func(c *world.Ctx) error {
				return world.Each(c, world.All, func(e world.Entity, s *Swapped) {
					if e.ID != 3 {
						s.A, s.B = 10*s.A, -s.A
					}
					must(t, c.Exec("DELETE FROM Swapped WHERE entity_id = 2"))
				})
			})
		must(t, err)
		expect(t, w, "SELECT a, b FROM Swapped WHERE entity_id != 5", "10,-1 3,0 40,-4 60,-6 900,-90")
	}
}

func TestALoopOverThreeComponentsWritesEachBack(t *testing.T) {
	set := func(_ world.Entity, pet *Pet, p *Position, v *Velocity) { pet.LegCount, p.X, v.Z = 4, 1, 2 }
	for _, each := range []func(*world.Ctx, world.Turn, func(world.Entity, *Pet, *Position, *Velocity)) error{
		world.Each3[Pet, Position, Velocity], world.ParEach3[Pet, Position, Velocity],
	} {
		w, err := once(t, movers(5)+pets+"INSERT INTO pet(entity_id) VALUES (2), (3); DELETE FROM Velocity WHERE entity_id = 3",
			func(c *world.Ctx) error { return each(c, world.All, set) })
		must(t, err)
		expect(t, w, `SELECT entity_id FROM pet WHERE leg_count = 4
			UNION ALL SELECT entity_id FROM Position WHERE x = 1
			UNION ALL SELECT entity_id FROM Velocity WHERE z = 2`, "2 2 2")
	}
}

func TestAGoBotActsOnItsTicksForItsPlayer(t *testing.T) {
	bot := world.BotGo(func(v *world.View) ([]world.Input, error) {
		return []world.Input{{Action: "go", X: float64(v.Tick)}}, nil
	})
	w, err := world.New(background, world.Game{Name: "g", Bots: []world.Bot{bot.Every(3)}}, world.Options{})
	must(t, err)
	defer w.Close()
	var sent []world.Input
	for range 5 {
		steps(t, w, 1)
		must(t, w.View(background, func(v *world.View) error {
			v.Player = 2
			inputs, err := v.BotInputs()
			sent = append(sent, inputs...)
			return err
		}))
	}
	testkit.Equal(t, "inputs", fmt.Sprint(sent), fmt.Sprint([]world.Input{{Player: 2, Action: "go", X: 3}}))
}
