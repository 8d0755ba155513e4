package world_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

// Package dmath tests the arithmetic. These tests are of what SQL adds to it.

var mathsCalls = strings.Split("acos(_);acosh(_);asin(_);asinh(_);atan(_);atanh(_);ceiling(_);cosh(_);degrees(_);log(_);log(_, 9);"+
	"log(3, _);log10(_);log2(_);mod(_, 3);mod(7, _);power(_, 2);power(2, _);radians(_);sinh(_);tan(_);tanh(_);trunc(_)", ";")

// quote() tells an integer from a float.
func TestMathsGivesTheValuesAndTypesOfSQLitesOwn(t *testing.T) {
	w := fromGo(t, "")
	for want, calls := range map[string]string{
		"10.5":  "mod(370.5, 360); mod(370.5, -360); mod('370.5', '360'); mod(10.5, 1e999)",
		"-1.0":  "mod(-7, 2); trunc(-1.9); ceiling(-1.9); tanh(-1000); tanh(-1e999); log10(0.1); log(2, 0.5)",
		"3.0":   "log10(1000); log(1000); log2(8); log(2, 8); log(10, 1000); log(5, 125); trunc(3.9); ceiling('2.5'); power(9, 0.5)",
		"3":     "trunc(3); trunc('3'); ceiling(3)",
		"1.0":   "tanh(1000); cosh(0); cosh(1e-9); mod(7, 2); asin(1) / (pi() / 2); acos(-1) / pi(); radians(180) / pi()",
		"0.0":   "acos(1); acosh(1); log(1); log2(1); log(7, 1); log(1e999, 2)",
		"180.0": "degrees(pi()); 4 * degrees(atan(1)); 2 * degrees(acos(0)); 2 * degrees(atan(1e999))",

		"9223372036854775807": "trunc(9223372036854775807); ceiling(9223372036854775807)",
		"9.0e+999":            "atanh(1); -atanh(-1); sinh(711); cosh(-711); log2(1e999); log(2, 1e999); asinh(1e999); acosh(1e999)",
		"NULL": "asin(1.1); acos(-1.1); acosh(0.9); atanh(1.1); tan(1e999); mod(1, 0); mod(1e999, 2); power(-8, 0.5);" +
			"log(0); log2(-1); log10(0); log(1, 8); log(0.5, 8); log(-2, 8); log(2, 0)",
	} {
		for call := range strings.SplitSeq(calls, ";") {
			expect(t, w, "SELECT quote("+call+")", want)
		}
	}
	for _, call := range mathsCalls {
		for _, noNumber := range []string{"NULL", "'two'", "'2x'", "x'32'"} {
			expect(t, w, "SELECT quote("+strings.ReplaceAll(call, "_", noNumber)+")", "NULL")
		}
		expect(t, w, fmt.Sprintf("SELECT %s IS %s", strings.ReplaceAll(call, "_", "'1'"), strings.ReplaceAll(call, "_", "1")), "1")
	}
}

func TestMathsRunsAsColumnOperations(t *testing.T) {
	const setup = `CREATE VIRTUAL TABLE Body USING component(x REAL, y REAL);
		INSERT INTO entity(id) SELECT value FROM generate_series(1, 60);
		INSERT INTO Body(entity_id, x) SELECT id, nullif(id, 1) / 7.0 - 3 FROM entity`
	for _, call := range mathsCalls {
		call = strings.ReplaceAll(call, "_", "x")
		w := fromGo(t, setup, world.SQL("s", "UPDATE Body SET y = "+call))
		steps(t, w, 1)
		testkit.Equal(t, call, w.ColumnUse()[0], world.ColumnUse{Updates: true, Ran: true})
		expect(t, w, "SELECT count(y) > 0, min(y IS "+call+") FROM Body", "1,1")
	}
}

func TestMathsMayBePartOfASchema(t *testing.T) {
	w := fromGo(t, `CREATE TABLE t(a DEFAULT (power(2, 9)) CHECK (log2(a) > 0), b AS (mod(a, 360)));
		CREATE INDEX by_digits ON t(trunc(log(a))); INSERT INTO t DEFAULT VALUES`)
	expect(t, restored(t, w), "SELECT a, b FROM t WHERE trunc(log(a)) = 2", "512,152")
}

func TestAnUnknownFunctionGetsAHint(t *testing.T) {
	w := fromGo(t, "")
	_, err := ask(w, "SELECT cbrt(8)")
	errorHas(t, err, "no such function: cbrt", "its maths functions, hypot, rand")
	_, err = ask(w, "SELECT generate_series(1, 8)")
	errorHas(t, err, "SELECT value FROM generate_series(1, 8)")
}
