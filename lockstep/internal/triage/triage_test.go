package triage_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/world"
)

const work = `WITH RECURSIVE n(i) AS (SELECT total(x) FROM input WHERE action = 'work'
	UNION ALL SELECT i - 1 FROM n WHERE i > 0) SELECT min(i) FROM n`

// Each action fails in its own way. The data of "late" and the x of "work" count only in later systems.
var game = world.Game{
	Name: "g",
	Setup: `CREATE TABLE claim(cell UNIQUE CHECK (cell != 'bad')); CREATE TABLE fuse(n);
		CREATE TABLE ladder(name CHECK (name != 'bad')); CREATE TABLE late(data CHECK (data NOT LIKE 'bad%'));
		CREATE TRIGGER enrol AFTER INSERT ON player BEGIN INSERT INTO ladder VALUES (new.name); END`,
	Systems: []world.System{
		world.On("claim", "INSERT INTO claim VALUES (:data)"),
		world.On("wreck", "INSERT OR ROLLBACK INTO claim VALUES (:data)"),
		world.On("count", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :x) SELECT max(i) FROM n"),
		world.On("grow", "INSERT INTO fuse VALUES (zeroblob(8000000))"),
		world.SQL("note", `INSERT INTO late SELECT data FROM input WHERE action = 'late';
			INSERT INTO late SELECT name FROM player WHERE name = 'bad later'; SELECT abs(-9223372036854775807 - CAST(y AS INTEGER)) FROM input`),
		world.SQL("work", work),
		world.SQL("fragile", "SELECT abs(n) FROM fuse"),
	},
}

// Counts that take about 60% of the limit, and far more.
const heavy, endless = 35_000, 1e15

func newWorld(t testing.TB) *world.World {
	limits := world.Limits{TickSteps: 1e6, TickTime: time.Hour, WorldBytes: 4 << 20}
	w, err := world.New(t.Context(), game, world.Options{Limits: limits})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	return w
}

func send(player int, action, data string) world.Input {
	return world.Input{Player: player, Action: action, Data: data}
}

func claim(player int, cell string) world.Input { return send(player, "claim", cell) }

func labour(player int, action string, x float64) world.Input {
	return world.Input{Player: player, Action: action, X: x}
}

func sortWithin(t *testing.T, w *world.World, limits *triage.TimeLimits, inputs ...world.Input) (triage.Verdict, error) {
	before := w.Hash()
	failure := w.Step(t.Context(), inputs...)
	testkit.ErrorHas(t, failure, "tick 1")
	verdict, err := triage.Sort(t.Context(), triage.Case{World: w, Inputs: inputs, Failure: failure, Time: limits})
	testkit.Equal(t, "the hash after the trials", w.Hash(), before)
	return verdict, err
}

func sort(t *testing.T, inputs ...world.Input) triage.Verdict {
	verdict, err := sortWithin(t, newWorld(t), nil, inputs...)
	testkit.Must(t, err)
	return verdict
}

// outline gives each place that the tick goes without: with ! for a runaway, + for what follows, and ~ if postponed.
func outline(verdict triage.Verdict) string {
	var list []string
	for _, r := range verdict.Rejections {
		list = append(list, fmt.Sprint(r.Place, map[triage.Ground]string{triage.RanAway: "!", triage.Follows: "+"}[r.Ground]))
	}
	for _, place := range verdict.Postponed {
		list = append(list, fmt.Sprint(place, "~"))
	}
	return strings.Join(list, " ")
}

func TestAnInputIsRejectedOnlyForWhatItDoes(t *testing.T) {
	join := func(player int, name string) world.Input {
		return world.Input{Kind: world.Join, Player: player, Data: name}
	}
	leave := world.Input{Kind: world.Leave, Player: 1}
	failsLater := world.Input{Player: 1, Action: "claim", Data: "a", Y: 1}
	for name, c := range map[string]struct {
		inputs       []world.Input
		want, reason string
	}{
		"handlers":              {[]world.Input{claim(1, "a"), claim(2, "bad"), claim(2, "b"), claim(1, "bad")}, "1 3", "CHECK"},
		"a clash":               {[]world.Input{claim(2, "a"), claim(1, "a")}, "1", "UNIQUE"},
		"a clash with a reject": {[]world.Input{failsLater, claim(2, "a")}, "0", "overflow"},
		"rollbacks":             {[]world.Input{send(1, "wreck", "bad"), claim(1, "a"), send(2, "wreck", "a"), claim(2, "b")}, "0 2", "CHECK"},
		"a full world":          {[]world.Input{send(1, "grow", ""), claim(1, "a")}, "0", "would grow past"},
		"a join":                {[]world.Input{join(1, "bad"), claim(1, "a"), claim(2, "a"), leave, join(1, "ok")}, "0 1+", "CHECK"},
		"a join, later":         {[]world.Input{join(2, "ok"), join(1, "bad later"), claim(1, "a"), claim(2, "b")}, "1 2+", "note"},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := sort(t, c.inputs...)
			testkit.Equal(t, "verdict", outline(verdict), c.want)
			testkit.ErrorHas(t, verdict.Rejections[0].Reason, c.reason)
		})
	}
}

func TestARunawayIsToldFromAHeavyInput(t *testing.T) {
	for _, action := range []string{"count", "work"} {
		legal, runaway := labour(1, action, heavy), labour(2, action, endless)
		for want, inputs := range map[string][]world.Input{
			"0!":       {runaway, legal},
			"0! 2+ 3+": {runaway, claim(2, "a"), runaway, runaway, legal},
			"0! 1!":    {runaway, labour(3, action, endless), legal},
			"0 1!":     {claim(3, "bad"), runaway, legal},
			// What follows a heavy input is judged in the next tick.
			"1~ 2~ 3~": {legal, labour(2, action, heavy), claim(2, "a"), claim(3, "b")},
			"0 2~":     {claim(3, "bad"), legal, runaway},
		} {
			testkit.Equal(t, action, outline(sort(t, inputs...)), want)
		}
	}
	legal := labour(1, "count", heavy)
	testkit.Equal(t, "a handler is blamed at once", outline(sort(t, legal, labour(2, "count", endless))), "1!")
}

func worldOf(t *testing.T, setup string, systems ...world.System) *world.World {
	limits := world.Limits{TickSteps: 1e6, TickTime: time.Hour}
	w, err := world.New(t.Context(), world.Game{Name: "g", Setup: setup, Systems: systems}, world.Options{Limits: limits})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	return w
}

func outlineIn(t *testing.T, w *world.World, inputs ...world.Input) string {
	verdict, err := sortWithin(t, w, nil, inputs...)
	testkit.Must(t, err)
	return outline(verdict)
}

func TestARejectedPressFailsNoOtherInputByBeingHeld(t *testing.T) {
	w := worldOf(t, "CREATE TABLE mana(n CHECK (n >= 0)); INSERT INTO mana VALUES (0); CREATE TABLE hit(blocked CHECK (NOT blocked))",
		world.On("shield", "UPDATE mana SET n = n - 1"),
		world.On("strike", "INSERT INTO hit SELECT count(*) FROM held WHERE action = 'shield'"))
	shield, strike := world.Input{Kind: world.Press, Player: 1, Action: "shield"}, send(2, "strike", "")
	testkit.Equal(t, "verdicts", outlineIn(t, w, shield, strike)+", "+outlineIn(t, w, strike, shield), "0, 1")
}

func TestAnInputThatOnlyAnothersMakesEndlessIsNoRunaway(t *testing.T) {
	const countDown = "WITH RECURSIVE n(i) AS (SELECT n FROM %s UNION ALL SELECT i - 1 FROM n WHERE i > 0) SELECT min(i) FROM n"
	for _, fill := range []world.System{
		world.On("fill", fmt.Sprintf(countDown, "size")),
		world.SQL("fill", fmt.Sprintf(countDown, "size, input WHERE action = 'fill'")),
	} {
		w := worldOf(t, "CREATE TABLE size(n); INSERT INTO size VALUES (1)", world.On("size", "UPDATE size SET n = :x"), fill)
		testkit.Equal(t, "after another's", outlineIn(t, w, labour(1, "size", endless), send(2, "fill", "")), "1")
		testkit.Equal(t, "after its own", outlineIn(t, w, labour(2, "size", endless), send(2, "fill", ""), send(3, "x", "")), "1!")
	}
}

func TestAHeavyInputIsKeptThoughItsSystemHidesTheLimitOfABriefTrial(t *testing.T) {
	w := worldOf(t, "", world.Go("work", func(c *world.Ctx) error {
		if c.Exec(work) != nil || slices.ContainsFunc(c.Inputs(), func(in world.Input) bool { return in.Action == "bad" }) {
			return errors.New("something went wrong")
		}
		return nil
	}))
	testkit.Equal(t, "verdict", outlineIn(t, w, send(1, "bad", ""), labour(2, "work", heavy)), "0")
}

func TestInAWorldThatIsBusyByItselfTheLastStrawIsNoRunaway(t *testing.T) {
	busy := strings.Replace(work, "total(x)", fmt.Sprint("total(x) + ", heavy), 1)
	testkit.Equal(t, "verdict", outlineIn(t, worldOf(t, "", world.SQL("work", busy)), labour(1, "work", heavy)), "0")
}

// The limit is 5 s by default, so to run a runaway twice would cost the others their share of ticks.
func TestALoneRunawayInALaterSystemUsesUpTheLimitOnce(t *testing.T) {
	var failures []error
	watched := world.Game{Name: "g", Systems: []world.System{world.Go("work", func(c *world.Ctx) error {
		err := c.Exec(work)
		failures = append(failures, err)
		return err
	})}}
	w, err := world.New(t.Context(), watched, world.Options{Limits: world.Limits{TickSteps: 1e6, TickTime: time.Hour}})
	testkit.Must(t, err)
	defer w.Close()
	verdict, err := sortWithin(t, w, nil, claim(1, "a"), labour(2, "work", endless), claim(3, "b"))
	testkit.Must(t, err)
	testkit.Equal(t, "verdict", outline(verdict), "1!")
	testkit.Equal(t, "whole limits used up", strings.Count(fmt.Sprint(failures), "more than 1000000"), 1)
}

func TestEveryGoodInputIsKeptAndEachBadOneGetsItsOwnError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, players := range []int{1, 200} {
		var inputs []world.Input
		want := map[int]string{}
		for place := range 200 {
			in := send(1+place%players, []string{"claim", "wreck", "late"}[random.IntN(3)], fmt.Sprint(place))
			if random.IntN(2) == 0 {
				in.Data = "bad"
				want[place] = strings.Replace("on "+in.Action, "on late", "note", 1)
			}
			inputs = append(inputs, in)
		}
		verdict := sort(t, inputs...)
		testkit.Equal(t, "rejected and postponed", fmt.Sprint(len(verdict.Rejections), len(verdict.Postponed)), fmt.Sprint(len(want), 0))
		for _, r := range verdict.Rejections {
			testkit.ErrorHas(t, r.Reason, fmt.Sprintf("system %q", want[r.Place]))
		}
	}
}

// slowClock takes 10 ms each time that it is read.
func slowClock(allowance, patience time.Duration) *triage.TimeLimits {
	now := time.Unix(0, 0)
	return &triage.TimeLimits{
		Tick: time.Hour, Start: now, Deadline: now.Add(patience),
		Now:       func() time.Time { now = now.Add(10 * time.Millisecond); return now },
		Allowance: func(int) time.Duration { return allowance },
	}
}

func TestAFloodIsPostponedAndCostsNoOtherSender(t *testing.T) {
	for _, action := range []string{"wreck", "late"} {
		inputs := []world.Input{{Kind: world.Join, Player: 1}, {Kind: world.Release, Player: 1, Action: "up"}}
		inputs = append(inputs, slices.Repeat([]world.Input{send(1, action, "bad")}, 60)...)
		inputs = append(inputs, world.Input{Kind: world.Leave, Player: 1}, claim(2, "bad"), claim(2, "a"), claim(3, "b"))
		verdict, err := sortWithin(t, newWorld(t), slowClock(200*time.Millisecond, time.Hour), inputs...)
		testkit.Must(t, err)
		testkit.Equal(t, action+": the flood's end, and the rest", strings.Contains(outline(verdict), "61~ 62~"), true)
		testkit.Equal(t, "the last that is postponed", slices.Max(verdict.Postponed), 62)
		testkit.Equal(t, "the last that is rejected", verdict.Rejections[len(verdict.Rejections)-1].Place, 63)
		testkit.Equal(t, fmt.Sprint("spent ", verdict.Spent), verdict.Spent[1].Round(100*time.Millisecond), 200*time.Millisecond)
	}
}

func TestASearchPastItsDeadlinePostponesTheRest(t *testing.T) {
	verdict, err := sortWithin(t, newWorld(t), slowClock(time.Hour, 0), send(1, "late", "bad"), claim(2, "a"), send(3, "late", "bad"))
	testkit.Must(t, err)
	testkit.Equal(t, "verdict", outline(verdict), "0 1~ 2~")
}

func TestATickThatFailsWithoutInputsBlamesNone(t *testing.T) {
	for _, inputs := range [][]world.Input{nil, {claim(1, "a")}, {{Kind: world.Join, Player: 1}}} {
		w := newWorld(t)
		testkit.Must(t, w.Exec(t.Context(), "INSERT INTO fuse VALUES (-9223372036854775807 - 1)"))
		verdict, err := sortWithin(t, w, nil, inputs...)
		testkit.ErrorHas(t, err, `system "fragile"`)
		testkit.Equal(t, "verdict", outline(verdict), "")
	}
}
