// Package metrics serves /metrics and /healthz for a host or a relay.
//
// Whoever can reach the port can read them, so they hold no invite, secret, address or name of a player.
// A request reads only copies, and never waits for a session's loop.
package metrics

import (
	"io"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
)

const (
	namespace = "tickbase"

	maxConnections = 256
	maxScrapes     = 8
	maxHeaderBytes = 16 << 10
	// requestWithin bounds the reading of a request, the writing of its answer, and the wait for another on that connection.
	requestWithin = 10 * time.Second
)

// Pages is a port for the two pages. Requests wait until it is given something to serve.
type Pages struct {
	listener net.Listener
	server   *http.Server
}

// Listen takes a TCP address.
func Listen(addr string) (*Pages, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	server := &http.Server{ReadTimeout: requestWithin, WriteTimeout: requestWithin, MaxHeaderBytes: maxHeaderBytes}
	return &Pages{listener: netutil.LimitListener(listener, maxConnections), server: server}, nil
}

// Addr is the address that it got.
func (p *Pages) Addr() string { return p.listener.Addr().String() }

// Close frees the port.
func (p *Pages) Close() {
	_ = p.server.Close()
	_ = p.listener.Close() // in case it never served
}

// serve returns at once. Trouble says what is wrong, or returns "".
func (p *Pages) serve(collect func(samples), trouble func() string) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: namespace}),
		collector(collect),
	)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if text := trouble(); text != "" {
			http.Error(w, text, http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	p.server.Handler = mux
	go func() { _ = p.server.Serve(p.listener) }() // until Close
}
