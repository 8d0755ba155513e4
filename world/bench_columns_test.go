package world_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

const million = 1_000_000

type LinearVelocity struct{ X, Y, Z float64 }

const movement = `
	UPDATE Position
	SET x = Position.x + LinearVelocity.x * time.delta, y = Position.y + LinearVelocity.y * time.delta,
	    z = Position.z + LinearVelocity.z * time.delta
	FROM LinearVelocity JOIN time WHERE Position.entity_id = LinearVelocity.entity_id`

// crowd sets up entities whose ids are that far apart, in component tables.
func crowd(count, apart int) string {
	return fmt.Sprintf(`
		CREATE VIRTUAL TABLE Position USING component(x REAL, y REAL, z REAL);
		CREATE VIRTUAL TABLE LinearVelocity USING component(x REAL, y REAL, z REAL);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO entity(id) SELECT i * %d FROM n;
		INSERT INTO Position SELECT id, rand(id, 1), rand(id, 2), rand(id, 3) FROM entity;
		INSERT INTO LinearVelocity SELECT id, rand(id, 4) - 0.5, rand(id, 5) - 0.5, rand(id, 6) - 0.5 FROM entity;`, count, apart)
}

// ordinary declares the components of a crowd as ordinary tables.
func ordinary(setup string) string {
	return strings.NewReplacer("VIRTUAL TABLE", "TABLE", " USING component(", "("+component+", ").Replace(setup)
}

// hosted times whole ticks, with their hash and a host's history, once that is full.
func hosted(b *testing.B, workers int, setup string, systems ...world.System) func() time.Duration {
	game := world.Game{Name: "g", Setup: setup, Systems: systems}
	w, err := world.New(background, game, world.Options{Limits: world.Limits{TickTime: time.Minute}})
	must(b, err)
	b.Cleanup(w.Close)
	w.Probe.Workers = workers
	const historyBytes, ticksAhead = 256 << 20, 12 // as with a client 200 ms behind
	w.History().Keep(historyBytes)
	tick := testkit.Timed(func() {
		steps(b, w, 1)
		w.History().ForgetBefore(w.Tick() - ticksAhead)
	})
	for range ticksAhead + 2 {
		tick()
	}
	return tick
}

func plainSlices(count int) func() time.Duration {
	p, v := make([]Position, count), make([]LinearVelocity, count)
	for i := range p {
		p[i], v[i] = Position{1, 2, 3}, LinearVelocity{4, 5, 6} // memory that was never written costs nothing to read
	}
	return testkit.Timed(func() {
		for i := range p {
			p[i] = Position{p[i].X + v[i].X*0.016, p[i].Y + v[i].Y*0.016, p[i].Z + v[i].Z*0.016}
		}
	})
}

func BenchmarkColumnsAgainstPlainSlices(b *testing.B) {
	testkit.Compare(b, million, "entity", hosted(b, 1, crowd(million, 1), world.SQL("move", movement)), plainSlices(million))
}

func BenchmarkColumnsAgainstOrdinaryTables(b *testing.B) {
	const count = million / 10
	move := world.SQL("move", movement)
	testkit.Compare(b, count, "entity", hosted(b, 1, crowd(count, 1), move), hosted(b, 1, ordinary(crowd(count, 1)), move))
}

func moveEach(c *world.Ctx) error {
	dt := c.Dt()
	return world.Each2(c, world.All, func(_ world.Entity, p *Position, v *LinearVelocity) {
		p.X, p.Y, p.Z = p.X+float64(v.X*dt), p.Y+float64(v.Y*dt), p.Z+float64(v.Z*dt)
	})
}

func BenchmarkEachOnColumnsAgainstPlainSlices(b *testing.B) {
	testkit.Compare(b, million, "entity", hosted(b, 1, crowd(million, 1), world.Go("move", moveEach)), plainSlices(million))
}

func BenchmarkEachOnColumnsAgainstOrdinaryTables(b *testing.B) {
	const count = million / 10
	move := world.Go("move", moveEach)
	testkit.Compare(b, count, "entity", hosted(b, 1, crowd(count, 1), move), hosted(b, 1, ordinary(crowd(count, 1)), move))
}

type movingBatch struct {
	X  []float64 `db:"Position.x"`
	Y  []float64 `db:"Position.y"`
	Z  []float64 `db:"Position.z"`
	VX []float64 `db:"LinearVelocity.x"`
	VY []float64 `db:"LinearVelocity.y"`
	VZ []float64 `db:"LinearVelocity.z"`
}

func moveBatches(c *world.Ctx) error {
	dt := c.Dt()
	return world.EachBatch(c, world.All, func(m *movingBatch) {
		x := m.X
		y, z, vx, vy, vz := m.Y[:len(x)], m.Z[:len(x)], m.VX[:len(x)], m.VY[:len(x)], m.VZ[:len(x)] // spares the checks of i
		for i := range x {
			x[i], y[i], z[i] = x[i]+float64(vx[i]*dt), y[i]+float64(vy[i]*dt), z[i]+float64(vz[i]*dt)
		}
	})
}

func BenchmarkBatchesOfColumnsAgainstPlainSlices(b *testing.B) {
	testkit.Compare(b, million, "entity", hosted(b, 1, crowd(million, 1), world.Go("move", moveBatches)), plainSlices(million))
}

func BenchmarkHeavyColumnsOnTwoCoresAgainstOne(b *testing.B) {
	const count = million / 10
	inSQL := world.SQL("steer", `UPDATE Position
		SET x = Position.x + cos(atan2(v.y, v.x) + sin(Position.y)), y = Position.y + sin(atan2(v.y, v.x) + cos(Position.x))
		FROM LinearVelocity v WHERE v.entity_id = Position.entity_id`)
	inGo := world.Go("steer", func(c *world.Ctx) error {
		return world.ParEach2(c, world.All, func(_ world.Entity, p *Position, v *LinearVelocity) {
			heading := dmath.Atan2(v.Y, v.X)
			p.X, p.Y = p.X+dmath.Cos(heading+dmath.Sin(p.Y)), p.Y+dmath.Sin(heading+dmath.Cos(p.X))
		})
	})
	for name, system := range map[string]world.System{"sql": inSQL, "go": inGo} {
		b.Run(name, func(b *testing.B) {
			testkit.Compare(b, count, "entity", hosted(b, 2, crowd(count, 1), system), hosted(b, 1, crowd(count, 1), system))
		})
	}
}

func BenchmarkAnUpdateOffColumnsAgainstAnOrdinaryTable(b *testing.B) {
	for name, sql := range map[string]string{
		"function": "UPDATE Position SET z = round(z + 0.25, 2)",
		"random":   "UPDATE Position SET z = z + random() % 3",
		"subquery": "UPDATE Position SET x = x + (SELECT v.x FROM LinearVelocity v WHERE v.entity_id = Position.entity_id)",
		"join":     strings.Replace(movement, "JOIN time WHERE", "JOIN time JOIN entity WHERE entity.id = Position.entity_id AND", 1),
		"or-fail":  "UPDATE OR FAIL Position SET z = round(z + 0.25, 2)",
		"pair":     "UPDATE Position SET (x, y) = (SELECT Position.x + v.x, v.y FROM LinearVelocity v WHERE v.entity_id = Position.entity_id)",
	} {
		b.Run(name, func(b *testing.B) {
			system := world.SQL("update", sql)
			testkit.Compare(b, entities, "entity", hosted(b, 1, crowd(entities, 1), system), hosted(b, 1, ordinary(crowd(entities, 1)), system))
		})
	}
}

func BenchmarkSingleRowsOfColumnsAgainstAnOrdinaryTable(b *testing.B) {
	const batch = 200
	for name, change := range map[string]func(c *world.Ctx, id int64) error{
		"update": func(c *world.Ctx, id int64) error {
			return c.Exec("UPDATE Position SET x = x + 1 WHERE entity_id = ?", id%entities)
		},
		"spawn-and-despawn": func(c *world.Ctx, id int64) error {
			_, err := c.Spawn("new", Position{}, LinearVelocity{})
			return errors.Join(err, c.Exec("DELETE FROM entity WHERE id = (SELECT min(id) FROM entity WHERE id > ?)", id))
		},
	} {
		system := world.Go(name, func(c *world.Ctx) (err error) {
			for i := 0; i < batch && err == nil; i++ {
				err = change(c, c.Tick()*batch+int64(c.Rand(i)*entities/2))
			}
			return err
		})
		b.Run(name, func(b *testing.B) {
			testkit.Compare(b, batch, "change", hosted(b, 1, crowd(entities, 1), system), hosted(b, 1, ordinary(crowd(entities, 1)), system))
		})
	}
}

func BenchmarkNeighboursOnColumnsAgainstAnRTree(b *testing.B) {
	// A box of 60 by 60 holds nine of 10,000 entities on a square of 2,000.
	setup := crowd(entities, 1) + `UPDATE Position SET x = x * 2000, y = y * 2000; CREATE TABLE found(n); INSERT INTO found VALUES (0);`
	move := world.SQL("move", movement)
	byGrid := world.SQL("near", `UPDATE found SET n = (SELECT count(*) FROM Position a JOIN Position b
		ON b.x BETWEEN a.x - 30 AND a.x + 30 AND b.y BETWEEN a.y - 30 AND a.y + 30)`)
	tree := `CREATE VIRTUAL TABLE tree USING rtree(id, x0, x1, y0, y1); INSERT INTO tree SELECT entity_id, x, x, y, y FROM Position`
	byTree := world.SQL("near", `
		UPDATE tree SET x0 = p.x, x1 = p.x, y0 = p.y, y1 = p.y FROM Position p WHERE p.entity_id = tree.id;
		UPDATE found SET n = (SELECT count(*) FROM Position a JOIN tree b
		ON b.x1 >= a.x - 30 AND b.x0 <= a.x + 30 AND b.y1 >= a.y - 30 AND b.y0 <= a.y + 30)`)
	// Both move on columns, so that only the search and its upkeep differ.
	testkit.Compare(b, entities, "entity", hosted(b, 1, setup, move, byGrid), hosted(b, 1, setup+tree, move, byTree))
}

func BenchmarkSparseColumnsAgainstPackedOnes(b *testing.B) {
	for _, count := range []int{million / 100, million / 10, million} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			move := world.SQL("move", movement)
			testkit.Compare(b, count, "entity", hosted(b, 1, crowd(count, 100), move), hosted(b, 1, crowd(count, 1), move))
		})
	}
}

// This counts SQLite's memory with the columns', the database's file, and Go's heap.
func BenchmarkMemoryOfColumns(b *testing.B) {
	for _, count := range []int{million / 10, million} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			before := liveBytes()
			w := fromGo(b, crowd(count, 1), world.SQL("move", movement))
			for b.Loop() {
				steps(b, w, 1)
			}
			const columnBytes = 2 * (2 + 3*8)
			fileBytes := int64(w.Size() - count*columnBytes)
			b.ReportMetric(float64(liveBytes()-before+fileBytes)/float64(count), "B/entity")
		})
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc) + sqlite.MemoryUsed()
}
