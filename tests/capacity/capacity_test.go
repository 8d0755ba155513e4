// Package capacity_test measures what hosts cost, with the built commands on loopback. It needs Linux and the repository's history.
package capacity_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// baseline is the first release.
const baseline = "df0da23"

var (
	turns = flag.Int("turns", 0, "how often to take each measurement")

	must     = testkit.Must
	programs = harness.Programs{Packages: []string{"./cmd/host", "./cmd/check", "./tests/capacity/crowd"}}
)

const period = 4 * time.Second

func TestMain(m *testing.M) {
	flag.Parse()
	if *turns > 0 { // else there is nothing to build for
		programs.Main(m)
	}
}

// build is a host, and the crowd that speaks its protocol.
type build struct {
	dir string
	// crowdReportsEvery is as that build's clients do among more than 128.
	crowdReportsEvery string
}

func buildBaseline(t *testing.T) build {
	dir := t.TempDir()
	const script = `git archive "$1" | tar -x -C "$2" && cp -r tests/capacity/crowd "$2/cmd/" &&
		cd "$2" && go build -o . ./cmd/host ./cmd/crowd`
	cmd := exec.Command("sh", "-c", script, "sh", baseline, dir)
	cmd.Dir = harness.Path(".")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("cannot build %s: %v\n%s", baseline, err, output)
	}
	return build{dir: dir, crowdReportsEvery: "100ms"}
}

// costOfEachPeer is the host's CPU time a second.
func (b build) costOfEachPeer(t *testing.T, peers, hz int) time.Duration {
	m := programs.NewMachine(t)
	plaza, err := os.ReadFile("testdata/plaza.sql")
	must(t, err)
	m.WriteFile("plaza.sql", fmt.Sprintf("-- @hz %d\n%s", hz, plaza))
	host := m.Start(filepath.Join(b.dir, "host"), "--game", "plaza.sql", "--listen", "127.0.0.1:0", "--open", "--paused", "--wait", "0")
	args := []string{"-addr", host.Await("event=listening").Text("addr"), "-peers", fmt.Sprint(peers)}
	if peers > 128 {
		args = append(args, "-report-every", b.crowdReportsEvery)
	}
	crowd := m.StartPlain(filepath.Join(b.dir, "crowd"), args...)
	crowd.Await("event=ready")
	host.Say("resume")
	for host.SQL("SELECT count(*) FROM waves") != fmt.Sprintf("[[%d]]", peers) {
		testkit.Equal(t, "players who left", host.Count("event=left"), 0)
		time.Sleep(200 * time.Millisecond)
	}
	cost := costOf(host)
	testkit.Equal(t, "players who left", host.Count("event=left"), 0)
	for _, p := range []*harness.Process{crowd, host} {
		p.Signal(os.Kill)
		p.Exit()
	}
	return cost / time.Duration(peers)
}

// costOf is the mean CPU time a second of some processes, over the period.
func costOf(processes ...*harness.Process) time.Duration {
	total := func() (sum time.Duration) {
		for _, p := range processes {
			sum += p.CPUTime()
		}
		return sum
	}
	start, before := time.Now(), total()
	time.Sleep(period)
	return time.Duration(float64(total()-before) / time.Since(start).Seconds() / float64(len(processes)))
}

func TestMeasureTheHostsTimeForEachPeerAgainstTheFirstRelease(t *testing.T) {
	old, current := buildBaseline(t), build{dir: programs.Dir, crowdReportsEvery: "200ms"}
	for _, c := range []struct{ peers, hz int }{{200, 60}, {200, 20}, {100, 60}} {
		var before, now time.Duration
		var ratios []string
		for range *turns {
			a, b := old.costOfEachPeer(t, c.peers, c.hz), current.costOfEachPeer(t, c.peers, c.hz)
			before, now, ratios = before+a, now+b, append(ratios, fmt.Sprintf("%.2f", float64(b)/float64(a)))
		}
		mean := func(sum time.Duration) time.Duration {
			return (sum / time.Duration(*turns)).Round(10 * time.Microsecond)
		}
		t.Logf("%d peers at %d Hz: %v a second for each, against %v: %.2fx the time (%s)",
			c.peers, c.hz, mean(now), mean(before), float64(now)/float64(before), strings.Join(ratios, ", "))
	}
}

func TestMeasureSessionsForEachCoreAndGigabyte(t *testing.T) {
	for _, c := range []struct {
		game           string
		hosts, players int
	}{{"sumo", 40, 0}, {"sumo", 4, 8}, {"skirmish", 2, 4}} {
		t.Run(fmt.Sprintf("%s with %d players", c.game, c.players), func(t *testing.T) {
			m := programs.NewMachine(t)
			hosts := make([]*harness.Process, c.hosts)
			for i := range hosts {
				var invite string
				hosts[i], invite = m.Host("--game", c.game, "--metrics", "127.0.0.1:0", "--wait", fmt.Sprint(max(c.players, 1)))
				if c.players > 0 {
					m.Start("check", "load", invite, "--peers", fmt.Sprint(c.players), "--ticks", "1000000")
				}
				for range c.players {
					hosts[i].Await("event=joined")
				}
			}
			var cost time.Duration
			for range *turns {
				time.Sleep(period) // a game gets busier as it goes on
				cost += costOf(hosts...) / time.Duration(*turns)
			}
			var bytes int64
			for _, host := range hosts {
				bytes += host.OwnBytes() / int64(c.hosts)
				testkit.Equal(t, "players who left", host.Count("event=left"), 0)
			}
			t.Logf("%v a second and %.1f MB for each: %.0f for each core, %.0f for each GB",
				cost.Round(100*time.Microsecond), float64(bytes)/1e6, float64(time.Second)/float64(cost), 1e9/float64(bytes))
		})
	}
}
