// Package portmap has the home router forward a UDP port to this machine, by NAT-PMP or UPnP.
package portmap

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"
)

const (
	// lease is how long the mapping of a host that was killed stays.
	lease = 10 * time.Minute
	// renewEvery is far less than the lease, since a renewal is also what finds that the router has restarted or has a new address.
	renewEvery = 30 * time.Second
	// minRenewEvery holds against a router that grants next to no time.
	minRenewEvery = time.Second

	// A user waits for the first try. The later ones have time for a slow router.
	firstTryWithin = 3 * time.Second
	tryWithin      = 10 * time.Second
	removeWithin   = 2 * time.Second

	// The wait after a failure doubles from the first of these to the second.
	minRetryAfter = 5 * time.Second
	maxRetryAfter = 2 * time.Minute
	// maxFailures is how many tries in a row must fail before a mapping counts as lost.
	maxFailures = 3
)

// router is the gateway, as one protocol reaches it.
type router interface {
	// outside is its address on the other side.
	outside(ctx context.Context) (netip.Addr, error)
	// forward makes or renews the mapping, on the wanted port if that is to be had.
	forward(ctx context.Context, wanted uint16) (port uint16, granted time.Duration, err error)
	// remove takes away what forward made, even if that was interrupted.
	remove(ctx context.Context)
}

// finder looks for the router by one protocol.
type finder func(ctx context.Context) (router, error)

// Keep has the router forward a port to a local one until the context ends, and then removes the mapping, within a few seconds.
// The local address may be unspecified.
//
// It reports its first result within about three seconds, and after that only changes: another external address,
// or none and an error that says what to do. It goes on trying after a failure. The calls come from Keep's own goroutine.
func Keep(ctx context.Context, local netip.AddrPort, report func(external netip.AddrPort, err error)) {
	local = netip.AddrPortFrom(local.Addr().Unmap(), local.Port())
	if err := checkLocal(local); err != nil {
		report(netip.AddrPort{}, err)
		<-ctx.Done()
		return
	}
	keep(ctx, local.Port(), []finder{onGateway(local, findNATPMP), onGateway(local, findUPnP)}, report)
}

func keep(ctx context.Context, localPort uint16, finders []finder, report func(netip.AddrPort, error)) {
	m := mapping{finders: finders, wanted: localPort}
	defer m.remove(ctx)
	var reported netip.AddrPort
	toldOfSilence := false // a router that was only slow may give its reason later
	failures, retryAfter := 0, minRetryAfter
	for first := true; ; first = false {
		within := tryWithin
		if first {
			within = firstTryWithin
		}
		err := m.renew(ctx, within)
		if ctx.Err() != nil {
			return
		}
		var wait time.Duration
		if err == nil {
			failures, retryAfter = 0, minRetryAfter
			wait = min(max(time.Until(m.expires)/2, minRenewEvery), renewEvery)
			if m.external != reported {
				reported, toldOfSilence = m.external, false
				report(reported, nil)
			}
		} else {
			failures++
			wait, retryAfter = retryAfter, min(2*retryAfter, maxRetryAfter)
			lost := reported.IsValid() && (failures >= maxFailures || time.Now().After(m.expires))
			if lost || first || toldOfSilence && isAnswer(err) {
				reported, toldOfSilence = netip.AddrPort{}, !isAnswer(err)
				report(reported, explain(err, localPort))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// mapping is one forwarded port.
type mapping struct {
	finders []finder
	wanted  uint16
	// asked is the router that was last asked to forward, and granted the last that did. Either may be nil.
	asked, granted router
	external       netip.AddrPort
	expires        time.Time
}

// renew asks the router that it knows, and then looks for one anew: after a restart, that may listen elsewhere.
func (m *mapping) renew(ctx context.Context, within time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	if m.asked != nil {
		half, cancel := context.WithTimeout(ctx, within/2)
		defer cancel()
		if m.ask(half, m.asked) == nil {
			return nil
		}
	}
	var failures error
	for _, find := range m.finders {
		found, err := find(ctx)
		if err == nil {
			err = m.ask(ctx, found)
		}
		if err == nil {
			return nil
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func (m *mapping) ask(ctx context.Context, r router) error {
	addr, err := r.outside(ctx)
	if err != nil {
		return err
	}
	if !isPublic(addr) {
		return &notPublicError{addr: addr}
	}
	m.asked = r
	port, granted, err := r.forward(ctx, m.wanted)
	if err != nil {
		// It has just answered, so it has the protocol. A reason of its own comes first.
		return errors.Join(err, &refusedError{reason: "it did not answer the request for a port"})
	}
	m.granted = r
	m.wanted = port // invites hold it now
	m.external = netip.AddrPortFrom(addr, port)
	m.expires = time.Now().Add(granted)
	return nil
}

func (m *mapping) remove(ended context.Context) {
	for _, r := range slices.Compact([]router{m.granted, m.asked}) {
		if r != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), removeWithin)
			r.remove(ctx)
			cancel()
		}
	}
}
