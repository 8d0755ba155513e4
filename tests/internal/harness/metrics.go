package harness

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Get fetches a page from an address on loopback.
func (m *Machine) Get(addr, path string) (status int, text string) {
	m.t.Helper()
	client := http.Client{Timeout: m.Patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + addr + path)
	testkit.Must(m.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.Must(m.t, err)
	return response.StatusCode, string(body)
}

// AwaitMetric reads /metrics until a series has at least a value, and returns all of that page.
func (m *Machine) AwaitMetric(addr, series string, least float64) map[string]float64 {
	m.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		_, page := m.Get(addr, "/metrics")
		samples := map[string]float64{}
		for line := range strings.Lines(page) {
			if end := strings.LastIndexByte(line, ' '); end > 0 && line[0] != '#' {
				samples[line[:end]], _ = strconv.ParseFloat(strings.TrimSpace(line[end:]), 64)
			}
		}
		if value, found := samples[series]; found && value >= least {
			return samples
		}
		if time.Since(start) > m.Patience {
			m.t.Fatalf("%s never reached %v:\n%s", series, least, page)
		}
	}
}
