package printer

import "fmt"

// RelayListening is a relay's first event. Unlike a host's, it has no invite.
type RelayListening struct {
	Addr    string `json:"addr"`
	Metrics string `json:"metrics,omitempty"`
}

// Kind is "listening".
func (RelayListening) Kind() string { return "listening" }

// RelayUsage is what a relay holds, and has done since it started.
type RelayUsage struct {
	Hosts       int   `json:"hosts"`
	Allocations int   `json:"allocations"`
	Granted     int64 `json:"granted"`
	Forwarded   int64 `json:"forwarded_bytes"`
	Dropped     int64 `json:"dropped_bytes"`
}

// Kind is "usage".
func (RelayUsage) Kind() string { return "usage" }

func (u RelayUsage) String() string {
	const text = "%d hosts, %d allocations; %.1f MB forwarded, %.1f MB dropped"
	return fmt.Sprintf(text, u.Hosts, u.Allocations, float64(u.Forwarded)/1e6, float64(u.Dropped)/1e6)
}
