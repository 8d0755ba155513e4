package lan

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/mdns/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// fakeLAN stands in for the network, under a running browse.
type fakeLAN struct {
	mu      sync.Mutex
	hosts   map[string]event.Found
	down    bool
	open    int
	shown   []event.Found
	changes int
}

func browseFakeLAN(t *testing.T) *fakeLAN {
	f := &fakeLAN{hosts: map[string]event.Found{}}
	done := make(chan error)
	go func() {
		done <- browse(t.Context(), f.ask, func(list []event.Found) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.shown = list
			f.changes++
		})
	}()
	t.Cleanup(func() {
		testkit.Must(t, <-done)
		testkit.Equal(t, "connections left open", f.open, 0)
	})
	time.Sleep(askEvery / 4) // so that the test never acts at the same moment as browse
	return f
}

func (f *fakeLAN) ask(heard *list) (func(), error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.down {
		return nil, errNoNetwork
	}
	for instance, found := range f.hosts {
		heard.add(instance, found)
	}
	f.open++
	return func() { f.open-- }, nil
}

// after makes a change, lets time pass, and returns the list in brief.
func (f *fakeLAN) after(wait time.Duration, change func()) string {
	f.mu.Lock()
	change()
	f.mu.Unlock()
	time.Sleep(wait)
	f.mu.Lock()
	defer f.mu.Unlock()
	var brief []string
	for _, found := range f.shown {
		brief = append(brief, fmt.Sprint(found.Game, "@", found.Addr, "/", found.Players))
	}
	return strings.Join(brief, " ")
}

func TestTheListFollowsHostsAndChangesOnlyWithThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := browseFakeLAN(t)
		testkit.Equal(t, "two hosts", f.after(time.Minute, func() {
			f.hosts["1"] = event.Found{Game: "sumo", Addr: "a"}
			f.hosts["2"] = event.Found{Game: "ants", Addr: "b"}
		}), "ants@b/0 sumo@a/0")
		testkit.Equal(t, "a player joins", f.after(askEvery, func() {
			f.hosts["1"] = event.Found{Game: "sumo", Addr: "a", Players: 1}
		}), "ants@b/0 sumo@a/1")
		testkit.Equal(t, "a host misses three questions", f.after(3*askEvery, func() { delete(f.hosts, "2") }), "ants@b/0 sumo@a/1")
		testkit.Equal(t, "it stays silent", f.after(2*askEvery, func() {}), "sumo@a/1")
		testkit.Equal(t, "a host restarts", f.after(askEvery, func() {
			f.hosts = map[string]event.Found{"3": {Game: "sumo", Addr: "a"}}
		}), "sumo@a/0")
		testkit.Equal(t, "the network goes", f.after(time.Minute, func() { f.down = true }), "")
		testkit.Equal(t, "it is back", f.after(askEvery, func() { f.down = false }), "sumo@a/0")
		testkit.Equal(t, "changes shown", f.changes, 6)
	})
}

func TestAHostOnTwoNetworksKeepsOneAddressWhileThatAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard list
		heard.add("1", event.Found{Addr: "wired"})
		heard.add("1", event.Found{Addr: "wireless"})
		testkit.Equal(t, "the list", fmt.Sprint(heard.current()), fmt.Sprint([]event.Found{{Addr: "wired"}}))
		time.Sleep(forgetAfter + time.Second)
		heard.current()
		heard.add("1", event.Found{Addr: "wireless"})
		testkit.Equal(t, "the list", fmt.Sprint(heard.current()), fmt.Sprint([]event.Found{{Addr: "wireless"}}))
	})
}

func TestAFloodPushesNobodyOffTheList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := browseFakeLAN(t)
		f.after(askEvery, func() { f.hosts["friend"] = event.Found{Game: "sumo", Addr: "a"} })
		brief := f.after(time.Minute, func() {
			for i := range 1000 {
				f.hosts[fmt.Sprint(i)] = event.Found{Game: "junk", Addr: fmt.Sprint(i)}
			}
		})
		testkit.Has(t, brief, "sumo@a/0")
		testkit.Equal(t, "sessions listed", len(strings.Fields(brief)), maxListed)
	})
}

func TestBrowsingWithNoNetworkFailsAtOnce(t *testing.T) {
	err := browse(context.Background(), (&fakeLAN{down: true}).ask, nil)
	testkit.ErrorHas(t, err, "cannot look for sessions", "no local network")
}

func TestAnAnnouncementIsReadBackSafeOrNotAtAll(t *testing.T) {
	home := []network{{prefix: netip.MustParsePrefix("192.168.1.2/24")}}
	good := mdns.ServiceEvent{Addr: netip.MustParseAddr("192.168.1.9"), Instance: mdns.ServiceInstance{Service: serviceType, Port: 7777}}
	good.Instance.Text = Session{Game: "x" + strings.Repeat("é", 200), Name: "a\x1b\u202e\xffda\n", Players: 1e9, Open: true}.text()
	found, ok := readService(good, home)
	testkit.Equal(t, "it is taken", ok, true)
	testkit.Equal(t, "what is found", found, event.Found{
		Game: "x" + strings.Repeat("é", 31), Name: "a\ufffd\ufffd\ufffdda ", Addr: "192.168.1.9:7777", Players: proto.MaxPlayers, Open: true,
	})
	for what, spoil := range map[string]func(*mdns.ServiceEvent){
		"another service": func(e *mdns.ServiceEvent) { e.Instance.Service = "_ipp._tcp" },
		"no port":         func(e *mdns.ServiceEvent) { e.Instance.Port = 0 },
		"no game":         func(e *mdns.ServiceEvent) { e.Instance.Text = nil },
		"loopback":        func(e *mdns.ServiceEvent) { e.Addr = netip.MustParseAddr("127.0.0.1") },
		"another network": func(e *mdns.ServiceEvent) { e.Addr = netip.MustParseAddr("192.168.2.9") },
	} {
		bad := good
		spoil(&bad)
		_, ok := readService(bad, home)
		testkit.Equal(t, what+" is taken", ok, false)
	}
}
