package metrics

import "github.com/tickbase/tickbase/lockstep/internal/relay"

// ServeRelay returns at once. A relay is healthy while its process runs, since that ends if its socket fails.
func (p *Pages) ServeRelay(server *relay.Server) {
	p.serve(func(s samples) { s.relay(server.Usage()) }, func() string { return "" })
}

func (s samples) relay(usage relay.Usage) {
	s.gauge("relay_hosts", "Hosts that have an allocation.", float64(usage.Hosts))
	s.gauge("relay_allocations", "Allocations of hosts and their clients.", float64(usage.Allocations))
	s.counter("relay_granted_allocations_total", "Allocations granted.", usage.Granted)
	s.counter("relay_forwarded_bytes_total", "Bytes forwarded.", usage.Forwarded)
	s.counter("relay_dropped_bytes_total", "Bytes dropped, as beyond a rate limit.", usage.Dropped)
}
