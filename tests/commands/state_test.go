package commands_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const ticksPerSecond = 60

// A line of output takes a moment to arrive, so this is a little less than the host has run.
func tickOf(host *harness.Process) int64 { return host.Say("status").Await("event=status").Int("tick") }

func kill(p *harness.Process) {
	p.Signal(os.Kill)
	p.Exit()
}

func checkLoss(t *testing.T, reached, resumed int64) {
	t.Helper()
	t.Logf("reached tick %d, and went on from %d", reached, resumed)
	if resumed < reached-ticksPerSecond {
		t.Fatal("more than a second was lost")
	}
}

func TestAHostThatIsKilledTenTimesGoesOnAndItsPlayersReturn(t *testing.T) {
	testkit.Long(t)
	m := newMachine(t)
	line := []string{"--game", sparks, "--state", "state", "--seed", "7", "--wait", "2", "--ticks", "1000000", "--record", "night.tick"}
	host, invite := m.Host(line...)
	players := []*harness.Process{m.Client(invite, "--name", "ada", "--bot"), m.Client(invite, "--bot")}
	random := rand.New(rand.NewPCG(11, 0))
	upTo := func(d time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(d)))) }
	for round := range 10 {
		for _, p := range players {
			p.Await("event=applied")
		}
		if round%3 == 0 { // long enough that a host which saved nothing would lose too much
			time.Sleep(time.Second)
		}
		upTo(time.Second / 2)
		reached := tickOf(host)
		kill(host)
		starting := m.Start("host", append([]string{"--listen", "127.0.0.1:0"}, line...)...)
		upTo(100 * time.Millisecond)
		kill(starting)

		var again string
		host, again = m.Host(line...)
		testkit.Equal(t, "the invite", again, invite)
		checkLoss(t, reached, host.Await("event=ready").Int("tick"))
		for _, p := range players { // their own events may be from the host that was killed as it started
			testkit.Has(t, fmt.Sprint(host.Await("event=notice")["message"]), " is back")
			p.Await("event=resynced")
		}
	}
	testkit.Equal(t, "the players", host.SQL("SELECT id, name FROM player"), "[[1 ada] [2 player2]]")
	end := host.Say("quit").Await("event=ended")
	for _, p := range players {
		p.Await(fmt.Sprint("event=ended tick=", end["tick"], " hash=", end["hash"]))
		testkit.Equal(t, "desyncs and leaves", p.Count("event=desync")+p.Count("event=left"), 0)
	}
	kept, err := filepath.Glob(filepath.Join(m.Dir, "state", "state-*"))
	must(t, err)
	testkit.Equal(t, fmt.Sprint("recordings among ", kept), strings.Count(strings.Join(kept, " ")+" ", ".tick "), 3)
	m.Check(0, "replay", slices.Max(kept))
}

func TestTheServiceInDeployGoesOnAfterAKillAndAfterAStop(t *testing.T) {
	m := newMachine(t)
	_, unit, _ := strings.Cut(readDoc(t, harness.Path("deploy/tickbase-host.service")), "ExecStart=/usr/local/libexec/tickbase/host ")
	command, _, _ := strings.Cut(unit, "\n")
	line := strings.Fields(strings.NewReplacer("=sumo", "=ants.sql", "--listen=:7777", "", ":9464", ":0").Replace(command))
	testkit.Equal(t, "it would listen beyond loopback", strings.Contains(fmt.Sprint(line), "--listen"), false)
	m.WriteFile("ants.sql", readDoc(t, sparks))
	host, invite := m.Host(line...)
	ada := m.Client(invite, "--name", "ada", "--bot")
	for ada.Await("event=applied").Int("tick") < 2*ticksPerSecond {
	}
	kill(host)
	host, _ = m.Host(line...)
	checkLoss(t, 2*ticksPerSecond, ada.Await("event=resynced").Int("tick"))

	host.Signal(syscall.SIGTERM)
	end := host.Await("event=ended")
	testkit.Equal(t, "the host's exit status", host.Exit(), 0)
	testkit.Equal(t, "the player's", ada.Exit(), 0)
	host, _ = m.Host(line...)
	host.Await(fmt.Sprint("event=ready tick=", end["tick"], " hash=", end["hash"]))
	m.Start("client", invite, "--headless", "--name", "ada", "--bot").Await("event=applied")
	testkit.Equal(t, "the players", host.SQL("SELECT id, name FROM player"), "[[1 ada]]")
}

func TestAStateFolderThatCannotBeGoneOnFromIsAnErrorAndStaysAsItIs(t *testing.T) {
	m := newMachine(t)
	contents := func() (all []string) {
		paths, err := filepath.Glob(filepath.Join(m.Dir, "state", "*"))
		must(t, err)
		for _, path := range paths {
			all = append(all, path, readDoc(t, path))
		}
		return all
	}
	refused := func(game string, says ...string) {
		t.Helper()
		p := m.Start("host", "--listen", "127.0.0.1:0", "--state", "state", "--game", game)
		testkit.Equal(t, "exit status", p.Exit(), 2)
		testkit.Has(t, p.Stderr(), says...)
	}
	host, _ := m.Host("--game", sparks, "--state", "state")
	refused(sparks, "state is in use by another host")
	kill(host)

	before := contents()
	refused("colony", "holds another game", "sparks")
	testkit.Equal(t, "unchanged", slices.Equal(contents(), before), true)
	host, _ = m.Host("--state", "state")
	testkit.Equal(t, "without --game, the folder's", host.SQL("SELECT count(*) FROM Spark"), "[[0]]")
	testkit.Equal(t, "it still waits for", host.Say("status").Await("event=status").Int("awaited"), 1)
	kill(host)

	m.WriteFile("state/state-000001.tick", "not any more")
	m.WriteFile("state/state-000002.tick", "")
	before = contents()
	refused(sparks, "cannot go on from the state folder", "state-000002.tick")
	testkit.Equal(t, "unchanged", slices.Equal(contents(), before), true)
}

func TestAFolderForAFileOrAFileForAFolderLeadsToTheRightFlag(t *testing.T) {
	m := newMachine(t)
	for range 2 {
		host, _ := m.Host("--game", sparks, "--state", "s")
		host.Say("quit").Exit()
	}
	const host = "host --listen 127.0.0.1:0 "
	newest := filepath.Join("s", "state-000002.tick")
	for line, says := range map[string][]string{
		host + "--resume s":        {"--state s", newest},
		"check replay s":           {"--state s", newest},
		"client --replay s":        {"--state s", newest},
		host + "--state " + newest: {"is a file", "--resume " + newest},
		host + "--state=":          {"--state needs a folder"},
		host + "--state s --at 30": {"--resume " + newest + " --at 30 --state NEW"},
	} {
		words := strings.Fields(line)
		p := m.Start(words[0], words[1:]...)
		testkit.Equal(t, "exit status of "+line, p.Exit(), 2)
		testkit.Has(t, p.Stderr(), says...)
	}
}

func TestAStateFolderIsRolledBackIntoANewOneWithTheSameInvite(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", sparks, "--state", "ants", "--wait", "0", "--speed", "64", "--ticks", "60")
	testkit.Equal(t, "exit status", host.Exit(), 0)
	m.WriteFile("ants-2/host.key", readDoc(t, filepath.Join(m.Dir, "ants", "host.key")))
	host, again := m.Host("--resume", "ants/state-000001.tick", "--at", "30", "--state", "ants-2")
	host.Await("event=ready tick=30")
	testkit.Equal(t, "the token", filepath.Base(again), filepath.Base(invite))
}

const ballast = `-- @game ballast
-- @setup
CREATE TABLE rock(id INTEGER PRIMARY KEY, bytes);
CREATE TABLE n(v);
INSERT INTO n VALUES (0);
WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k LIMIT 2400) INSERT INTO rock SELECT i, randomblob(100000) FROM k;
-- @system count
UPDATE n SET v = v + 1;
`

func TestABigWorldLosesLessThanASecondToAKillAmidItsSnapshot(t *testing.T) {
	if !*big {
		t.Skip("pass -big: it takes 3 GB of memory and 1 GB of disk")
	}
	m := newMachine(t)
	m.WriteFile("ballast.sql", ballast)
	line := []string{"--game", "ballast.sql", "--state", "state", "--max-tick-time", "1m", "--wait", "0", "--paused", "--speed", "64"}
	host, _ := m.Host(line...)
	host.Say("step 17990").Await("event=paused tick=17990")
	host.Say("speed 1", "resume")
	written := func() (bytes int64) {
		drafts, _ := filepath.Glob(filepath.Join(m.Dir, "state", "*.part"))
		for _, draft := range drafts {
			if info, err := os.Stat(draft); err == nil {
				bytes += info.Size()
			}
		}
		return bytes
	}
	for written() < 180e6 {
		testkit.Equal(t, "the snapshot is still to come", tickOf(host) < 25000, true)
		time.Sleep(10 * time.Millisecond)
	}
	reached := tickOf(host)
	kill(host)
	testkit.Equal(t, "it was cut off", written() > 0, true)
	host, _ = m.Host(line...)
	checkLoss(t, reached, host.Await("event=ready").Int("tick"))
}
