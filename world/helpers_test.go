package world_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var (
	background = context.Background()
	must       = testkit.Must
	errorHas   = testkit.ErrorHas
)

func load(file string, limits world.Limits) (*world.World, error) {
	game, err := gamefile.Parse("g.sql", []byte(file))
	if err != nil {
		return nil, err
	}
	return world.New(background, game, world.Options{Seed: 7, Limits: limits})
}

func fromFile(t testing.TB, file string) *world.World {
	t.Helper()
	w, err := load(file, world.Limits{})
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func fromGo(t testing.TB, setup string, systems ...world.System) *world.World {
	t.Helper()
	w, err := world.New(background, world.Game{Name: "g", Setup: setup, Systems: systems}, world.Options{Seed: 7})
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func restored(t testing.TB, w *world.World) *world.World {
	t.Helper()
	twin, err := world.Restore(background, w.Game(), w.Snapshot(), world.Options{})
	must(t, err)
	t.Cleanup(twin.Close)
	return twin
}

func steps(t testkit.T, w *world.World, n int) {
	t.Helper()
	for range n {
		must(t, w.Step(background))
	}
}

// ask prints a query's rows as "a,b c,d".
func ask(w *world.World, sql string) (text string, err error) {
	var rows world.Rows
	err = w.View(background, func(v *world.View) (err error) {
		rows, err = v.Query(sql)
		return err
	})
	var lines []string
	for _, row := range rows.Values { // outside the view, whose time is limited
		lines = append(lines, strings.ReplaceAll(strings.TrimSpace(fmt.Sprintln(row...)), " ", ","))
	}
	return strings.TrimSpace(strings.Join(lines, " ")), err
}

func expect(t testkit.T, w *world.World, sql, want string) {
	t.Helper()
	got, err := ask(w, sql)
	must(t, err)
	testkit.Equal(t, sql, got, want)
}

const component = "entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE"

type (
	Position struct{ X, Y, Z float64 }
	Velocity struct{ X, Y, Z float64 }
)

func movers(count int) string {
	return fmt.Sprintf(`
		CREATE TABLE Position(%[1]s, x REAL, y REAL, z REAL);
		CREATE TABLE Velocity(%[1]s, x REAL, y REAL, z REAL);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO entity(name) SELECT 'm' FROM n;
		INSERT INTO Position SELECT id, rand(id, 1), rand(id, 2), rand(id, 3) FROM entity;
		INSERT INTO Velocity SELECT id, rand(id, 4), rand(id, 5), rand(id, 6) FROM entity;`, component, count)
}

const moveSQL = `
	UPDATE Position SET x = Position.x + v.x * time.delta, y = Position.y + v.y * time.delta, z = Position.z + v.z * time.delta
	FROM Velocity AS v JOIN time WHERE v.entity_id = Position.entity_id`

func moveGo(c *world.Ctx) error {
	dt := c.Dt()
	return world.Each2(c, world.All, func(_ world.Entity, p *Position, v *Velocity) {
		p.X, p.Y, p.Z = p.X+float64(v.X*dt), p.Y+float64(v.Y*dt), p.Z+float64(v.Z*dt)
	})
}
