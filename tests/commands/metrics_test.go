package commands_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const watchedGame = `-- @setup
CREATE TABLE said(data CHECK (data IS NOT 'bad'));
-- @on say
INSERT INTO said VALUES (:data);
-- @system tidy
DELETE FROM said WHERE data = 'old';
`

func TestAHostsMetricsFollowItsSessionAndHoldNoNameOrInvite(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("watched.sql", watchedGame)
	host := m.Start("host", "--game", "watched.sql", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--paused", "--state", "state")
	listening := host.Await("event=listening")
	addr, invite := listening.Text("metrics"), listening.Text("invite")
	status, text := m.Get(addr, "/healthz")
	testkit.Equal(t, "health while paused", [2]any{status, text}, [2]any{http.StatusOK, "ok\n"})

	ada := m.Client(invite, "--name", "adalovelace", "--debug")
	m.Client(invite, "--name", "gracehopper", "--spectate")
	ada.Say("input say 0 0 good", "input say 0 0 bad", "speed 2", "step 5").Await("event=paused tick=5")
	ada.Say("corrupt DELETE FROM said", "step").Await("event=resynced")
	m.AwaitMetric(addr, "tickbase_round_trip_max_seconds", 1e-9)
	samples := m.AwaitMetric(addr, "tickbase_desyncs_total", 1)
	for series, want := range map[string]float64{
		"tick": 6, "tick_duration_seconds_count": 6, "paused": 1, "healthy": 1, "speed": 2, "actual_speed": 0,
		"players": 1, "spectators": 1, "inputs_total": 2, "rejections_total": 1, "desyncs_total": 1,
	} {
		got, found := samples["tickbase_"+series]
		testkit.Equal(t, series, [2]any{got, found}, [2]any{want, true})
	}
	for _, series := range []string{
		`system_seconds_total{system="tidy"}`, "tick_duration_seconds_sum", "sent_bytes_total", "received_bytes_total", "world_bytes",
	} {
		testkit.Equal(t, series+" is above 0", samples["tickbase_"+series] > 0, true)
	}

	manual := readDoc(t, harness.Path("docs/servers.md"))
	for series := range samples {
		name, ours := strings.CutPrefix(regexp.MustCompile(`(_bucket|_sum|_count)?(\{.*)?$`).ReplaceAllString(series, ""), "tickbase_")
		testkit.Equal(t, series+" has the prefix", ours, true)
		testkit.Equal(t, "the manual has "+name, strings.HasPrefix(name, "process_") || strings.Contains(manual, "`"+name+"`"), true)
	}
	token := invite[strings.LastIndex(invite, "/")+1:]
	for _, path := range []string{"/metrics", "/healthz", "/", "/debug/pprof/cmdline"} {
		_, page := m.Get(addr, path)
		testkit.Equal(t, path+" tells a name or the invite", regexp.MustCompile("adalovelace|gracehopper|"+token).MatchString(page), false)
	}
}

func TestARelaysMetricsCountWhatItForwards(t *testing.T) {
	m := newMachine(t)
	s := hostBehindRelay(t, m, "--game", "sumo")
	m.Client(s.relayed)
	samples := m.AwaitMetric(s.metrics, "tickbase_relay_forwarded_bytes_total", 5000)
	testkit.Equal(t, "hosts", samples["tickbase_relay_hosts"], 1)
	testkit.Equal(t, "allocations", samples["tickbase_relay_allocations"], 2)
}

func TestAPortForMetricsThatIsInUseStopsTheStartAndLeavesNoState(t *testing.T) {
	m := newMachine(t)
	taken := m.Start("host", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0").Await("event=listening").Text("metrics")
	m.Env = []string{relaySecret}
	for _, line := range [][]string{{"host", "--state", "state"}, {"relay"}} {
		p := m.StartPlain(line[0], append(line[1:], "--listen", "127.0.0.1:0", "--metrics", taken)...)
		testkit.Equal(t, "exit status", p.Exit(), 2)
		testkit.Has(t, p.Stderr(), "--metrics", taken, "in use")
	}
	_, err := os.Stat(filepath.Join(m.Dir, "state"))
	testkit.Equal(t, "no state folder was made", os.IsNotExist(err), true)
}
