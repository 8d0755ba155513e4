package world_test

import (
	"testing"
	"time"

	"github.com/tickbase/tickbase/world"
)

func TestAWorldThatHasOutgrownTheLimitsOfATickStillRestores(t *testing.T) {
	w := fromGo(t, `CREATE TABLE t(x); CREATE INDEX by_x ON t(x);
		WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k LIMIT 50000) INSERT INTO t SELECT i % 7 FROM k`)
	limits := world.Limits{TickSteps: 100, TickTime: time.Microsecond}
	twin, err := world.Restore(background, w.Game(), w.Snapshot(), world.Options{Limits: limits})
	must(t, err)
	twin.Close()
}

func TestNewLimitsHoldFromTheNextTick(t *testing.T) {
	w := fromGo(t, "CREATE TABLE t(a)", world.SQL("grow", "INSERT INTO t VALUES (zeroblob(9000))"))
	errorHas(t, w.SetLimits(world.Limits{WorldBytes: int64(w.Size() - 1)}), "are allowed")
	must(t, w.Step(background))
	must(t, w.SetLimits(world.Limits{WorldBytes: int64(w.Size())}))
	errorHas(t, w.Step(background), "would grow past")
	must(t, w.SetLimits(world.Limits{}))
	must(t, w.Step(background))
}
