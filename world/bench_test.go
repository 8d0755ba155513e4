package world_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/mattn/go-sqlite3"
	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

const entities = 10_000

// plainCopy is the same database behind database/sql, with no guard and no hash.
func plainCopy(b *testing.B, w *world.World) *sql.DB {
	var image bytes.Buffer
	must(b, w.Export(&image))
	db, err := sql.Open("sqlite3", ":memory:?_mutex=no&_foreign_keys=on&_cache_size=-200000&_journal_mode=MEMORY")
	must(b, err)
	db.SetMaxOpenConns(1)
	b.Cleanup(func() { must(b, db.Close()) })
	conn, err := db.Conn(background)
	must(b, err)
	must(b, conn.Raw(func(raw any) error { return raw.(*sqlite3.SQLiteConn).Deserialize(image.Bytes(), "main") }))
	must(b, conn.Close())
	return db
}

func ticking(b *testing.B, w *world.World) func() time.Duration {
	return testkit.Timed(func() { steps(b, w, 1) })
}

// partOfTick runs a tick and returns what it added to one of the world's costs.
func partOfTick(b *testing.B, w *world.World, total func(world.Costs) time.Duration) func() time.Duration {
	return func() time.Duration {
		before := total(w.Costs())
		steps(b, w, 1)
		return total(w.Costs()) - before
	}
}

func hashing(c world.Costs) time.Duration { return c.Hashing }

func systemTime(b *testing.B, w *world.World) func() time.Duration {
	return partOfTick(b, w, func(c world.Costs) time.Duration { return c.Systems[0] })
}

func scanning(b *testing.B, db *sql.DB) func() time.Duration {
	return testkit.Timed(func() {
		h, values := xxh3.New(), make([]sql.RawBytes, 4)
		for _, query := range []string{"SELECT *, 0 FROM entity", "SELECT * FROM Position", "SELECT * FROM Velocity"} {
			rows, err := db.Query(query)
			must(b, err)
			var cells [4]any
			for rows.Next() {
				if err := rows.Scan(&cells[0], &cells[1], &cells[2], &cells[3]); err != nil {
					b.Fatal(err)
				}
				for i, cell := range cells {
					values[i] = appendCell(values[i][:0], cell)
					_, _ = h.Write(values[i])
				}
			}
			must(b, rows.Err())
		}
	})
}

func appendCell(to []byte, cell any) []byte {
	switch v := cell.(type) {
	case int64:
		return binary.LittleEndian.AppendUint64(to, uint64(v))
	case float64:
		return binary.LittleEndian.AppendUint64(to, math.Float64bits(v))
	case string:
		return append(to, v...)
	}
	return to
}

func BenchmarkTickWithHashAgainstTheBareStatement(b *testing.B) {
	w := fromGo(b, movers(entities), world.SQL("move", moveSQL))
	bare, err := plainCopy(b, w).Prepare(moveSQL)
	must(b, err)
	testkit.Compare(b, entities, "entity", ticking(b, w), testkit.Timed(func() {
		_, err := bare.Exec()
		must(b, err)
	}))
}

func BenchmarkHashAfterMovementAgainstAScan(b *testing.B) {
	w := fromGo(b, movers(entities), world.SQL("move", moveSQL))
	testkit.Compare(b, entities, "entity", partOfTick(b, w, hashing), scanning(b, plainCopy(b, w)))
}

func BenchmarkHashOfRestingEntitiesAgainstAScan(b *testing.B) {
	w := fromGo(b, movers(10*entities))
	testkit.Compare(b, 10*entities, "entity", partOfTick(b, w, hashing), scanning(b, plainCopy(b, w)))
}

func goMovement(b *testing.B) func() time.Duration {
	return systemTime(b, fromGo(b, movers(entities), world.Go("move", moveGo)))
}

func BenchmarkGoSystemAgainstTheSQLJoin(b *testing.B) {
	testkit.Compare(b, entities, "entity", goMovement(b), systemTime(b, fromGo(b, movers(entities), world.SQL("move", moveSQL))))
}

func BenchmarkGoSystemAgainstRowByRow(b *testing.B) {
	db := plainCopy(b, fromGo(b, movers(entities)))
	testkit.Compare(b, entities, "entity", goMovement(b), testkit.Timed(func() {
		tx, err := db.Begin()
		must(b, err)
		rows, err := tx.Query("SELECT entity_id, p.x, p.y, p.z, v.x, v.y, v.z FROM Position p JOIN Velocity v USING (entity_id)")
		must(b, err)
		ids, moved := make([]int64, entities), make([]Position, entities)
		for i := 0; rows.Next(); i++ {
			var p, v Position
			if err := rows.Scan(&ids[i], &p.X, &p.Y, &p.Z, &v.X, &v.Y, &v.Z); err != nil {
				b.Fatal(err)
			}
			moved[i] = Position{p.X + v.X/60, p.Y + v.Y/60, p.Z + v.Z/60}
		}
		must(b, rows.Err())
		update, err := tx.Prepare("UPDATE Position SET x = ?, y = ?, z = ? WHERE entity_id = ?")
		must(b, err)
		for i, p := range moved {
			if _, err := update.Exec(p.X, p.Y, p.Z, ids[i]); err != nil {
				b.Fatal(err)
			}
		}
		must(b, tx.Commit())
	}))
}

func BenchmarkGoSystemAgainstPlainSlices(b *testing.B) {
	p, v := make([]Position, entities), make([]Velocity, entities)
	testkit.Compare(b, entities, "entity", goMovement(b), testkit.Timed(func() {
		for i := range p {
			p[i] = Position{p[i].X + v[i].X*0.016, p[i].Y + v[i].Y*0.016, p[i].Z + v[i].Z*0.016}
		}
	}))
}

func BenchmarkEmptyTickAgainstABareTransaction(b *testing.B) {
	const batch = 100
	w := fromGo(b, movers(entities))
	var bare []*sql.Stmt
	db := plainCopy(b, w)
	for _, text := range []string{"BEGIN", "UPDATE time SET tick = tick + 1", "COMMIT"} {
		stmt, err := db.Prepare(text)
		must(b, err)
		bare = append(bare, stmt)
	}
	testkit.Compare(b, batch, "tick", testkit.Timed(func() {
		for range batch {
			if err := w.Step(background); err != nil {
				b.Fatal(err)
			}
		}
	}), testkit.Timed(func() {
		for i := range 3 * batch {
			if _, err := bare[i%3].Exec(); err != nil {
				b.Fatal(err)
			}
		}
	}))
}

func BenchmarkHeavyParallelLoopOnTwoCoresAgainstOne(b *testing.B) {
	on := func(workers int) func() time.Duration {
		w := fromGo(b, movers(entities), world.Go("think", func(c *world.Ctx) error {
			return world.ParEach(c, world.All, func(_ world.Entity, p *Position) {
				for range 100 {
					p.X = dmath.Sin(p.X + p.Y)
				}
			})
		}))
		w.Probe.Workers = workers
		return systemTime(b, w)
	}
	testkit.Compare(b, entities, "entity", on(2), on(1))
}

func BenchmarkScaling(b *testing.B) {
	for name, system := range map[string]world.System{"sql": world.SQL("move", moveSQL), "go": world.Go("move", moveGo)} {
		for _, count := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				before := sqlite.MemoryUsed()
				w := fromGo(b, movers(count), system)
				b.ReportAllocs()
				for b.Loop() {
					steps(b, w, 1)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/entity")
				b.ReportMetric(float64(sqlite.MemoryUsed()-before+int64(len(w.Snapshot())))/float64(count), "database-B/entity")
			})
		}
	}
}
