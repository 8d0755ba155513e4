package commands_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var big = flag.Bool("big", false, "measure time and peak memory with worlds of 20 and 200 MB, which takes Linux, 4 GB and a few minutes")

// bigGame has rows of random bytes, 19 to a page. Each tick changes ten, all over the table.
const bigGame = `-- @hz 20
-- @setup
CREATE TABLE ballast(id INTEGER PRIMARY KEY, n INTEGER, noise BLOB);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %[1]d) INSERT INTO ballast SELECT i, 2, randomblob(200) FROM n;
-- @system touch
UPDATE ballast SET n = n + 1 WHERE id IN (SELECT 2 + CAST(rand(value) * %[1]d AS INTEGER) FROM json_each('[0,1,2,3,4,5,6,7,8,9]'));
`

const (
	rowsPerMegabyte = 1e6 * 19 / 4096.0
	// historyPerTick is the most that a tick of bigGame adds to the history: its rows' pages, the time's and the first.
	historyPerTick = 12 * 4096
	// programBytes is for what does not grow with the world: code, buffers, and the page caches of a world and its replacement.
	programBytes = 130e6
)

// bigSession is a host of bigGame, and the processes whose memory counts.
type bigSession struct {
	*harness.Machine
	t          *testing.T
	worldBytes int64
	host       *harness.Process
	invite     string
	clients    []*harness.Process
}

func newBigMachine(t *testing.T) *harness.Machine {
	if !*big || runtime.GOOS != "linux" {
		t.Skip("pass -big, on Linux")
	}
	m := programs.NewMachine(t) // not in parallel, for the sake of the times
	m.Patience = 5 * time.Minute
	return m
}

func atEachSize(t *testing.T, test func(*bigSession)) {
	for _, megabytes := range []int64{20, 200} {
		t.Run(fmt.Sprint(megabytes, "MB"), func(t *testing.T) {
			s := &bigSession{Machine: newBigMachine(t), t: t, worldBytes: megabytes * 1e6}
			s.WriteFile("big.sql", fmt.Sprintf(bigGame, int(float64(megabytes)*rowsPerMegabyte)))
			s.measure("start, recording", func() {
				s.host, s.invite = s.Host("--game", "big.sql", "--record", "host.tick", "--max-tick-time", "1m")
			})
			test(s)
		})
	}
}

// measure prints how long some work took, and holds each peak so far to five times the world, plus history.
func (s *bigSession) measure(what string, work func()) {
	start := time.Now()
	work()
	took := time.Since(start)
	history := s.host.Say("status").Take("event=status").Int("tick") * historyPerTick
	host, client := s.host.PeakBytes(), int64(0)
	for _, p := range s.clients {
		client = max(client, p.PeakBytes())
	}
	limit := 5*s.worldBytes + programBytes
	s.t.Logf("%-20s %5.1f s   host %4d MB   client %4d MB", what, took.Seconds(), host/1e6, client/1e6)
	if host > limit+history || client > limit {
		s.t.Errorf("the limit is %d MB, plus %d of history on the host", limit/1e6, history/1e6)
	}
}

// join starts a client for each list of flags, on different ticks, and waits until all are in step.
func (s *bigSession) join(flags ...[]string) {
	for _, own := range flags {
		s.clients = append(s.clients, s.Start("client", append([]string{s.invite, "--headless"}, own...)...))
		s.host.Await("event=joined")
		time.Sleep(60 * time.Millisecond)
	}
	for _, p := range s.clients {
		p.Await("event=ready")
	}
}

// desync waits until both sides have named the cell and written their dumps.
func (s *bigSession) desync(client *harness.Process, sql string) {
	client.Say("corrupt " + sql)
	for _, p := range []*harness.Process{client, s.host} {
		report := p.Take("event=desync")
		testkit.Has(s.t, fmt.Sprint(report["diffs"], report["file"]), "column:n", ".tick")
	}
}

// agree also insists that nobody was dropped on the way.
func (s *bigSession) agree() {
	paused := s.host.Say("pause").Await("event=paused")
	for _, p := range s.clients {
		p.Await(fmt.Sprint("event=paused tick=", paused["tick"], " hash=", paused["hash"]))
	}
	testkit.Equal(s.t, "players who left", s.host.Count("event=left"), 0)
}

func TestABigWorldStaysWithinFiveTimesItsSize(t *testing.T) {
	atEachSize(t, func(s *bigSession) {
		s.measure("two joiners", func() { s.join([]string{"--name", "ada", "--debug", "--record", "ada.tick"}, nil) })
		ada := s.clients[0]
		s.measure("a save", func() { s.host.Say("save saved.tick").Await("event=saved") })
		s.measure("a desync of one row", func() { s.desync(ada, "UPDATE ballast SET n = 3 WHERE id = 1") })
		s.measure("one of every page", func() { s.desync(ada, "UPDATE ballast SET n = n + 1 WHERE id % 10 = 0") })
		s.agree()
	})
}

func TestABigWorldCostsItsHostLittleMoreForEightJoiners(t *testing.T) {
	atEachSize(t, func(s *bigSession) {
		s.measure("eight joiners", func() { s.join(make([][]string, 8)...) })
		s.agree()
	})
}
