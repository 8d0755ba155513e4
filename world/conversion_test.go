package world_test

import (
	"errors"
	"math"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

type Badge struct {
	Until int64
	Code  string
}

func badges(untilType, codeType, options string) string {
	return movers(3) + "CREATE TABLE Badge(" + component + ", code " + codeType + ", until " + untilType + ")" + options +
		"; INSERT INTO Badge SELECT id, 'none', 0 FROM entity"
}

// badgeWriters each give the last entity a badge.
var badgeWriters = map[string]func(*world.Ctx, Badge) error{
	"Add": func(c *world.Ctx, b Badge) error { return c.Add(3, &b) },
	"Spawn": func(c *world.Ctx, b Badge) error {
		_, err := c.Spawn("new", b)
		return err
	},
	"Each": func(c *world.Ctx, b Badge) error {
		return world.Each(c, world.All, func(_ world.Entity, old *Badge) { *old = b })
	},
	"ParEach2": func(c *world.Ctx, b Badge) error {
		return world.ParEach2(c, world.All, func(e world.Entity, p *Position, old *Badge) {
			p.X++
			if e.ID == 3 {
				*old = b
			}
		})
	},
}

// eachWriter calls try with a function that writes a badge in a tick, ignoring the write's error, and reads it back.
func eachWriter(t *testing.T, setup string, try func(t *testing.T, write func(Badge) (Badge, error))) {
	for name, writer := range badgeWriters {
		t.Run(name, func(t *testing.T) {
			var next Badge
			w := fromGo(t, setup, world.Go("s", func(c *world.Ctx) error {
				_ = writer(c, next)
				return nil
			}))
			try(t, func(b Badge) (stored Badge, err error) {
				next = b
				failure := w.Step(background)
				must(t, w.View(background, func(v *world.View) error {
					all, err := world.Select[Badge](v, "SELECT until, code FROM Badge ORDER BY entity_id")
					stored = all[len(all)-1]
					return err
				}))
				return stored, failure
			})
		})
	}
}

func TestOnlyTextThatItsColumnWouldTurnIntoANumberFailsItsWrite(t *testing.T) {
	for _, declared := range []string{"STRING", "JSON", "DATE", "ANY", "DECIMAL(5, 2)"} {
		eachWriter(t, badges("INT", declared, ""), func(t *testing.T, write func(Badge) (Badge, error)) {
			for _, code := range []string{"007", "7", " -1.50\n", "1e3", ".5", "9e999", "99999999999999999999"} {
				_, err := write(Badge{Code: code})
				errorHas(t, err, `system "s"`, "field Badge.Code of entity", "Badge.code is "+declared, "declare it TEXT")
				testkit.Equal(t, "a refusal", errors.Is(err, world.ErrNotAllowed), true)
			}
			for _, code := range []string{"bond", "", "2020-01-31", `{"a":1}`, "0x10", "1e", "-", ".", "7 7", "Inf", "7b"} {
				stored, err := write(Badge{Code: code})
				must(t, err)
				testkit.Equal(t, declared, stored.Code, code)
			}
		})
	}
}

func TestTextIsRefusedExactlyWhereSQLiteWouldConvertIt(t *testing.T) {
	plain := fromGo(t, "CREATE TABLE t(code STRING); INSERT INTO t VALUES (NULL)")
	var code string
	w := fromGo(t, badges("INT", "STRING", ""), world.Go("s", func(c *world.Ctx) error { return c.Add(1, Badge{Code: code}) }))
	pieces := []string{"", "1", "-", ".", "e", " ", "\v", "\x00", "x"}
	for i := range len(pieces) * len(pieces) * len(pieces) {
		code = pieces[i%len(pieces)] + pieces[i/len(pieces)%len(pieces)] + pieces[i/len(pieces)/len(pieces)]
		must(t, plain.Exec(background, "UPDATE t SET code = ?", code))
		kind, err := ask(plain, "SELECT typeof(code) FROM t")
		must(t, err)
		if err := w.Step(background); (err == nil) != (kind == "text") {
			t.Errorf("%q is stored as %s, and its write gave %v", code, kind, err)
		}
	}
}

func TestColumnsThatKeepTextTakeAnyString(t *testing.T) {
	for _, setup := range []string{
		badges("INT", "TEXT", ""), badges("INT", "VARCHAR(9)", ""), badges("", "", ""), badges("NUMERIC", "BLOB", ""),
		badges("ANY", "ANY", " STRICT, WITHOUT ROWID"),
	} {
		eachWriter(t, setup, func(t *testing.T, write func(Badge) (Badge, error)) {
			want := Badge{Code: "007", Until: math.MaxInt64}
			stored, err := write(want)
			must(t, err)
			testkit.Equal(t, setup, stored, want)
		})
	}
}

func TestOnlyAnIntegerThatARealColumnWouldRoundOutOfRangeFailsItsWrite(t *testing.T) {
	eachWriter(t, badges("REAL", "TEXT", ""), func(t *testing.T, write func(Badge) (Badge, error)) {
		for _, until := range []int64{math.MaxInt64, math.MaxInt64 - 511, math.MinInt64} {
			_, err := write(Badge{Until: until})
			errorHas(t, err, "field Badge.Until of entity", "Badge.until is REAL", "declare it INTEGER")
		}
		for until, want := range map[int64]int64{-5: -5, 1<<53 + 1: 1 << 53, math.MaxInt64 - 512: math.MaxInt64 - 1023} {
			stored, err := write(Badge{Until: until})
			must(t, err)
			testkit.Equal(t, "stored", stored.Until, want)
		}
	})
}
