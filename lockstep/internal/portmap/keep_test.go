package portmap

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// fakeRouter maps one port, in virtual time.
type fakeRouter struct {
	mu      sync.Mutex
	addr    string
	grants  time.Duration
	taken   uint16
	refuses bool
	// silent leaves each request unanswered until its time is up.
	silent bool
	// boots counts its starts. What was found before the last one no longer works.
	boots int

	port     uint16
	expires  time.Time
	lapses   int
	searches int
	reports  []string
}

func newFakeRouter() *fakeRouter { return &fakeRouter{addr: "203.0.113.1", grants: lease} }

func (f *fakeRouter) with(work func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	work()
}

// serve does a request's work, unless the router is silent.
func (f *fakeRouter) serve(ctx context.Context, work func() error) (err error) {
	var silent bool
	f.with(func() { silent = f.silent })
	if silent {
		<-ctx.Done()
		return ctx.Err()
	}
	f.with(func() { err = work() })
	return err
}

func (f *fakeRouter) find(ctx context.Context) (found router, err error) {
	f.with(func() {
		f.searches++
		found = foundRouter{fakeRouter: f, boot: f.boots}
	})
	return found, f.serve(ctx, func() error { return nil })
}

type foundRouter struct {
	*fakeRouter
	boot int
}

func (f foundRouter) outside(ctx context.Context) (addr netip.Addr, err error) {
	err = f.serve(ctx, func() error {
		if f.boot != f.boots {
			return errors.New("connection refused")
		}
		addr = netip.MustParseAddr(f.addr)
		return nil
	})
	return addr, err
}

func (f foundRouter) forward(ctx context.Context, wanted uint16) (port uint16, granted time.Duration, err error) {
	err = f.serve(ctx, func() error {
		if f.refuses {
			return &refusedError{reason: "not \x1b today"}
		}
		if f.port != 0 && time.Now().After(f.expires) {
			f.lapses++
		}
		port, granted = wanted, f.grants
		if port == f.taken {
			port++
		}
		f.port, f.expires = port, time.Now().Add(granted)
		return nil
	})
	return port, granted, err
}

func (f foundRouter) remove(ctx context.Context) {
	_ = f.serve(ctx, func() error {
		f.port = 0
		return ctx.Err()
	})
}

// keep maps port 7777, by a protocol that the router lacks and then by its own. stop waits for the end.
func (f *fakeRouter) keep() (stop func()) {
	absent := func(context.Context) (router, error) { return nil, errors.New("connection refused") }
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		keep(ctx, 7777, []finder{absent, f.find}, func(external netip.AddrPort, err error) {
			f.with(func() { f.reports = append(f.reports, fmt.Sprint(external, " ", err)) })
		})
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// after makes a change, lets time pass, and returns what was reported meanwhile.
func (f *fakeRouter) after(wait time.Duration, change func()) (reports string) {
	f.with(change)
	time.Sleep(wait)
	synctest.Wait()
	f.with(func() { reports, f.reports = strings.Join(f.reports, "\n"), nil })
	return reports
}

func nothing() {}

func TestAMappingNeverLapsesAndIsRemovedAtTheEnd(t *testing.T) {
	for _, granted := range []time.Duration{lease, 10 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			f := newFakeRouter()
			f.grants = granted
			stop := f.keep()
			testkit.Equal(t, "a day's reports", f.after(24*time.Hour, nothing), "203.0.113.1:7777 <nil>")
			stop()
			testkit.Equal(t, "lapses", f.lapses, 0)
			testkit.Equal(t, "the lease was running", f.expires.After(time.Now()), true)
			testkit.Equal(t, "searches", f.searches, 1)
			testkit.Equal(t, "the port left mapped", f.port, 0)
		})
	}
}

func TestAMappingOutlivesARestartOfTheRouterAndFollowsItsAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeRouter()
		f.taken = 7777
		defer f.keep()()
		testkit.Equal(t, "at first", f.after(time.Second, nothing), "203.0.113.1:7778 <nil>")
		testkit.Equal(t, "after a restart", f.after(renewEvery, func() { f.boots, f.port, f.taken = 1, 0, 0 }), "")
		f.with(func() { testkit.Equal(t, "the port, which invites hold", f.port, 7778) })
		testkit.Equal(t, "with a new address", f.after(renewEvery, func() { f.addr = "203.0.113.2" }), "203.0.113.2:7778 <nil>")
	})
}

func TestAShortSilenceIsNoNewsAndALongOneIsToldOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeRouter()
		defer f.keep()()
		f.after(time.Second, nothing)
		testkit.Equal(t, "one renewal fails", f.after(renewEvery+tryWithin, func() { f.silent = true }), "")
		testkit.Equal(t, "the next works", f.after(time.Minute, func() { f.silent = false }), "")

		testkit.Has(t, f.after(2*time.Minute, func() { f.silent = true }), "invalid AddrPort the router answers neither")
		testkit.Equal(t, "the next hour", f.after(time.Hour, func() { f.searches = 0 }), "")
		f.with(func() { testkit.Equal(t, "its searches are few", f.searches <= int(time.Hour/maxRetryAfter)+2, true) })
		testkit.Equal(t, "the router is back", f.after(maxRetryAfter+tryWithin, func() { f.silent = false }), "203.0.113.1:7777 <nil>")
	})
}

func TestAFirstFailureIsToldSoonWithWhatToDoAndIsTriedAgain(t *testing.T) {
	for want, spoil := range map[string]func(*fakeRouter){
		"neither UPnP nor NAT-PMP; turn one on":                     func(f *fakeRouter) { f.silent = true },
		"refused (not \ufffd today); allow this machine":            func(f *fakeRouter) { f.refuses = true },
		"192.168.0.2, is not public, so it is behind a second NAT;": func(f *fakeRouter) { f.addr = "192.168.0.2" },
		"100.64.0.2, is not public, so it is behind a second NAT;":  func(f *fakeRouter) { f.addr = "100.64.0.2" },
		"has no public address":                                     func(f *fakeRouter) { f.addr = "0.0.0.0" },
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFakeRouter()
			spoil(f)
			defer f.keep()()
			testkit.Has(t, f.after(3*time.Second, nothing), want, "use a relay")
			mend := func() {
				testkit.Equal(t, "the port mapped", f.port, 0)
				f.silent, f.refuses, f.addr = false, false, "203.0.113.1"
			}
			testkit.Equal(t, "once mended", f.after(minRetryAfter, mend), "203.0.113.1:7777 <nil>")
		})
	}
}

func TestTheReasonOfARouterThatWasSlowAtFirstIsToldOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeRouter()
		f.silent, f.refuses = true, true
		defer f.keep()()
		testkit.Has(t, f.after(firstTryWithin, nothing), "answers neither")
		testkit.Has(t, f.after(minRetryAfter, func() { f.silent = false }), "the router refused")
		testkit.Equal(t, "the next hour", f.after(time.Hour, nothing), "")
	})
}

func TestASilentRouterHoldsUpTheEndOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeRouter()
		stop := f.keep()
		f.after(time.Second, nothing)
		f.after(renewEvery, func() { f.silent = true }) // a renewal is now under way
		start := time.Now()
		stop()
		testkit.Equal(t, "the wait", time.Since(start), removeWithin)
	})
}

func TestAnAddressThatNoRouterCanReachIsRefused(t *testing.T) {
	for local, want := range map[string]string{
		"127.0.0.1:7777":     "only on loopback",
		"[::1]:7777":         "only on loopback",
		"[2001:db8::1]:7777": "only on IPv6",
		"0.0.0.0:0":          "no UDP port", // to NAT-PMP, port 0 means all of this machine's mappings
	} {
		testkit.ErrorHas(t, checkLocal(netip.MustParseAddrPort(local)), want)
	}
	testkit.Must(t, checkLocal(netip.MustParseAddrPort("[::]:7777")))
}

// deafRouter is the same router by a protocol that tells its address, and forwards nothing.
type deafRouter struct{ foundRouter }

func (deafRouter) forward(context.Context, uint16) (uint16, time.Duration, error) {
	return 0, 0, errors.New("connection refused")
}

func (deafRouter) remove(context.Context) {}

func TestAMappingIsRemovedThoughItsLastRenewalWentAnotherWay(t *testing.T) {
	f, ctx := newFakeRouter(), t.Context()
	m := mapping{wanted: 7777}
	testkit.Must(t, m.ask(ctx, foundRouter{fakeRouter: f}))
	testkit.ErrorHas(t, m.ask(ctx, deafRouter{foundRouter{fakeRouter: f}}), "refused")
	m.remove(ctx)
	testkit.Equal(t, "the forwarded port", f.port, 0)
}
