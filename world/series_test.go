package world_test

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestTheRowsOfASeries(t *testing.T) {
	w := fromGo(t, "")
	for rest, want := range map[string]string{
		"(1, 8)": "1 2 3 4 5 6 7 8", "(3, 3)": "3", "(5, 1)": "", "(0, 10, 4)": "0 4 8", "(1, 3, 0)": "1 2 3",
		"(10, 1, -4)": "10 6 2", "(1, 5, -1)": "", "(1.9, '3.5')": "1 2 3",
		"(NULL, 3)": "", "(1, NULL)": "", "(1, 3, NULL)": "",
		"(7) LIMIT 2": "7 8", "(4294967294)": "4294967294 4294967295",

		" WHERE start = 2 AND stop = 4":                      "2 3 4",
		" WHERE start IN (1, 2) AND stop = 3 ORDER BY value": "1 2 2 3 3",
		"(1, 2) WHERE stop = 3":                              "",
		"(1, 9) WHERE value = 2 OR value > 7":                "2 8 9",
		"(1, 3) WHERE value < 'text'":                        "1 2 3",
		"(1, 3) WHERE value > NULL":                          "",
		"(0, 10, 4) ORDER BY value DESC":                     "8 4 0",
		"(10, 1, -4) ORDER BY value":                         "2 6 10",
		// None of these could be read to its end within the limits.
		"(1) WHERE value <= 3":                 "1 2 3",
		"(0, 1e18, 5) WHERE value IN (10, 11)": "10",
		"(1, 1e18) WHERE value >= 1e18":        "1000000000000000000",
		"(1) ORDER BY value DESC LIMIT 1":      "4294967295",
	} {
		expect(t, w, "SELECT value FROM generate_series"+rest, want)
	}
	expect(t, w, "SELECT *, rowid, start, stop, step FROM generate_series(4, 6, 2)", "4,4,4,6,2 6,6,4,6,2")
}

// The model counts in numbers that cannot overflow.
func TestASeriesAgreesWithCountingAlsoAtTheEndsOfTheIntegers(t *testing.T) {
	const limit = 12
	w, random := fromGo(t, ""), rand.New(rand.NewPCG(1, 2))
	draw := func() int64 { // near 0, or near an end or the middle of either half
		return []int64{0, 0, math.MaxInt64, math.MinInt64, 1 << 62, -1 << 62}[random.IntN(6)] + random.Int64N(9) - 4
	}
	for range 3000 {
		start, stop, step := draw(), draw(), draw()
		stride := big.NewInt(cmp.Or(step, 1))
		var values []int64
		for v := big.NewInt(start); v.Cmp(big.NewInt(stop)) != stride.Sign() && len(values) < limit; v.Add(v, stride) {
			values = append(values, v.Int64())
		}
		series := fmt.Sprintf("SELECT value FROM generate_series(%d, %d, %d)", start, stop, step)
		expect(t, w, fmt.Sprint(series, " LIMIT ", limit), strings.Trim(fmt.Sprint(values), "[]"))
		if len(values) == limit {
			continue
		}
		// A "+" hides a condition or an order from the series, so that SQLite alone applies it.
		bound := func() string {
			operator, fraction := []string{"<", "<=", "=", ">=", ">"}[random.IntN(5)], []string{"", "", ".0", ".5"}[random.IntN(4)]
			return fmt.Sprint("_value ", operator, draw(), fraction)
		}
		rest := fmt.Sprintf(" WHERE %s AND %s ORDER BY _value %s", bound(), bound(), []string{"ASC", "DESC"}[random.IntN(2)])
		want, err := ask(w, series+strings.ReplaceAll(rest, "_", "+"))
		must(t, err)
		expect(t, w, series+strings.ReplaceAll(rest, "_", ""), want)
	}
}

func TestASeriesInAJoin(t *testing.T) {
	w := fromGo(t, "CREATE TABLE t(n); INSERT INTO t VALUES (2), (NULL), (0), (1); CREATE TABLE u(value); INSERT INTO u VALUES (2), (9)")
	for sql, want := range map[string]string{
		"SELECT n, value FROM t, generate_series(1, t.n)":                                     "2,1 2,2 1,1",
		"SELECT n, value FROM generate_series(1, t.n), t":                                     "2,1 2,2 1,1",
		"SELECT n, value FROM generate_series(1, 3, t.n), t WHERE n > 0":                      "2,1 2,3 1,1 1,2 1,3",
		"SELECT n, value FROM t LEFT JOIN generate_series(1, n) WHERE n < 2":                  "0,<nil> 1,1",
		"SELECT (SELECT total(value) FROM generate_series(1, n)) FROM t":                      "3 0 0 1",
		"SELECT a.value, b.value FROM generate_series(1, 2) a, generate_series(a.value, 2) b": "1,1 1,2 2,2",
		"SELECT value FROM u JOIN generate_series(1, 3) USING (value)":                        "2",
		"SELECT value FROM generate_series(1) NATURAL JOIN u":                                 "2 9",
		"SELECT value FROM u FULL JOIN generate_series(1, 3) USING (value) ORDER BY 1":        "1 2 3 9",
	} {
		expect(t, w, sql, want)
	}
}

func TestASeriesWorksInViewsTriggersAndUpdatesAlsoAfterARestore(t *testing.T) {
	w := fromGo(t, `CREATE TABLE wave(size); CREATE TABLE foe(value);
		CREATE VIEW early AS SELECT count(*) FROM foe JOIN generate_series(1, 2) USING (value);
		CREATE TRIGGER spawn AFTER INSERT ON wave BEGIN INSERT INTO foe SELECT value FROM generate_series(1, new.size); END;
		CREATE VIRTUAL TABLE Score USING component(n INTEGER);
		INSERT INTO entity(id) SELECT value FROM generate_series(1, 3); INSERT INTO Score SELECT id, 0 FROM entity`,
		world.SQL("s", `INSERT INTO wave SELECT tick FROM time;
			UPDATE Score SET n = n + value FROM generate_series(1, 3, 2) WHERE value = entity_id;
			UPDATE Score SET n = n + value FROM generate_series(10, 10);
			UPDATE Score SET n = n + (SELECT 100 * count(*) FROM generate_series(1, entity_id))`))
	steps(t, w, 1)
	twin := restored(t, w)
	for _, each := range []*world.World{w, twin} {
		steps(t, each, 2)
		expect(t, each, "SELECT * FROM early", "5")
		expect(t, each, "SELECT n FROM Score", "333 630 939")
	}
	testkit.Equal(t, "hash", twin.Hash(), w.Hash())
}

func TestTheLimitsStopASeries(t *testing.T) {
	for want, limits := range map[string]world.Limits{
		"steps": {TickSteps: 10_000, TickTime: time.Hour},
		"20ms":  {TickSteps: math.MaxInt64 / 2, TickTime: 20 * time.Millisecond},
	} {
		w := fromGo(t, "", world.SQL("s", "SELECT count(*) FROM generate_series(1, 9223372036854775807)"))
		must(t, w.SetLimits(limits))
		errorHas(t, w.Step(background), want)
	}
}

func TestAMisusedSeriesIsRefusedAtLoad(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT * FROM generate_series":                      "generate_series needs a start, as in generate_series(1, 8)",
		"SELECT * FROM generate_series(1, 2, 3, 4)":          "too many arguments",
		"INSERT INTO generate_series VALUES (1)":             "may not be modified",
		"DROP TABLE generate_series":                         "generate_series",
		"CREATE VIRTUAL TABLE s USING generate_series(1, 8)": "a virtual table of kind generate_series is not allowed",
	} {
		_, err := load("-- @system s\n"+sql, world.Limits{})
		errorHas(t, err, "g.sql:2", want)
	}
}
