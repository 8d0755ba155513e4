package check

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

// Options configure [Test]. Zero fields mean their defaults.
type Options struct {
	// Ticks defaults to ten seconds of play, and at least 600.
	Ticks int64
	Seed  uint64
	// Players defaults to 2, within the game's own bounds.
	Players int
	Limits  world.Limits
}

// calls counts each test's calls, so that a fresh process knows which one it is for.
var calls struct {
	sync.Mutex
	count map[testing.TB]int
}

// Test plays a game with its bots, or with random presses of its keys, and fails
// the test unless every tick is the same in a second run, after restores from
// snapshots, on one core and many, at other speeds, and in fresh processes.
// A failure names the tick, the system, the cell and the likely cause.
// It also fails on one of the game's assertions. Warnings and prints go to the test's log.
//
// newGame must build the game anew on each call. The fresh processes are this
// test binary running this test again, in which Test only does their part.
// Tests that call it may run in parallel.
func Test(t testing.TB, newGame func() world.Game, opts Options) {
	t.Helper()
	process := processFor(t)
	role, err := process.Serve(t.Context(), newGame)
	switch {
	case err != nil:
		t.Fatal(err)
	case role == checker.Served:
		t.SkipNow() // this is a fresh process, and its job is done
	case role == checker.Bystander:
		return
	}
	checkerOpts := checker.Options{Ticks: opts.Ticks, Seed: opts.Seed, Players: opts.Players, Limits: opts.Limits, Print: printTo(t)}
	report, err := checker.Run(t.Context(), newGame, process, checkerOpts)
	judge(t, report, err)
}

// processFor says how a fresh process reaches this call of Test: it runs this test alone.
func processFor(t testing.TB) checker.Process {
	calls.Lock()
	defer calls.Unlock()
	if calls.count == nil {
		calls.count = map[testing.TB]int{}
	}
	calls.count[t]++
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return checker.Process{Args: []string{"-test.run=" + strings.Join(levels, "/")}, Call: fmt.Sprint(t.Name(), " ", calls.count[t])}
}

// Rules runs the game's own tests, those of its @test directives, each as a subtest. What the game prints goes to the log.
func Rules(t *testing.T, game world.Game) {
	t.Helper()
	if len(game.Tests) == 0 {
		t.Fatalf("the game %s has no tests", game.Name)
	}
	for _, test := range game.Tests {
		t.Run(test.Name, func(t *testing.T) {
			tested, err := checker.Test(t.Context(), game, test, checker.Options{Print: printTo(t)})
			if err != nil {
				t.Fatal(err)
			}
			if !tested.OK {
				t.Error(tested.Message)
			}
		})
	}
}

func printTo(t testing.TB) func(event.Print) {
	return func(line event.Print) { t.Logf("tick %d: %s: %s", line.Tick, line.System, line.Text) }
}

// Replay fails the test unless the game gives every hash in a recording.
func Replay(t testing.TB, game world.Game, path string) {
	t.Helper()
	file, err := record.Open(path, world.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.Game([]world.Game{game}, true); err != nil {
		t.Fatal(err)
	}
	report, err := checker.Replay(t.Context(), file, game, checker.Options{Print: printTo(t)})
	judge(t, report, err)
}

func judge(t testing.TB, report checker.Report, err error) {
	t.Helper()
	text := strings.Join(report.Lines(), "\n")
	switch {
	case err != nil:
		t.Fatal(err)
	case !report.OK:
		t.Error(text)
	default:
		t.Log(text)
	}
}
