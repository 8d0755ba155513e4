package deploy_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const prometheusConfig = `global: {scrape_interval: 1s}
scrape_configs:
  - {job_name: host, static_configs: [{targets: ['%s']}]}
  - {job_name: relay, static_configs: [{targets: ['%s']}]}
`

func TestPrometheusScrapesALiveHostAndARelay(t *testing.T) {
	needTools(t)
	m := programs.NewMachine(t)
	m.Env = []string{"TICKBASE_RELAY_SECRET=known to hosts"}
	listens := []string{"--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"}
	relay := m.Start("relay", listens...).Await("event=listening")
	host := m.Start("host", append(listens, "--game", "sumo", "--bots", "3", "--relay", relay.Text("addr"))...).Await("event=listening")
	addr := startPrometheus(t, m, fmt.Sprintf(prometheusConfig, host.Text("metrics"), relay.Text("metrics")))

	for _, query := range []string{
		`sum(up) == 2`,
		`tickbase_players{job="host"} == 3`,
		`tickbase_relay_hosts{job="relay"} == 1`,
		`rate(tickbase_sent_bytes_total[1m]) > 0`,
		`topk(1, rate(tickbase_system_seconds_total[1m])) > 0`,
		`histogram_quantile(0.99, rate(tickbase_tick_duration_seconds_bucket[1m])) > 0`,
	} {
		awaitResult(t, m, addr, query)
	}
	for _, program := range []harness.Event{host, relay} {
		_, page := m.Get(program.Text("metrics"), "/metrics")
		lint := exec.Command("promtool", "check", "metrics")
		lint.Stdin = strings.NewReader(page)
		complaints, err := lint.CombinedOutput()
		testkit.Equal(t, "promtool's complaints", string(complaints), "")
		must(t, err)
	}
}

// startPrometheus returns once that takes connections. It does not tell which port it got, so it is given one that was just free.
func startPrometheus(t *testing.T, m *harness.Machine, config string) (addr string) {
	program, err := exec.LookPath("prometheus")
	must(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	addr = free.Addr().String()
	must(t, free.Close())
	m.WriteFile("prometheus.yml", config)
	m.StartPlain(program, "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+addr)
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			must(t, conn.Close())
			return addr
		}
		if time.Since(start) > m.Patience {
			t.Fatal(err)
		}
	}
}

func awaitResult(t *testing.T, m *harness.Machine, addr, query string) {
	for start := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		_, text := m.Get(addr, "/api/v1/query?query="+url.QueryEscape(query))
		var answer struct {
			Data struct{ Result []json.RawMessage }
		}
		if json.Unmarshal([]byte(text), &answer) == nil && len(answer.Data.Result) > 0 {
			return
		}
		if time.Since(start) > m.Patience {
			t.Fatalf("%s never had a result: %s", query, text)
		}
	}
}
