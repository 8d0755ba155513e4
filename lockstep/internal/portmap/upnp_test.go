package portmap

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/huin/goupnp/soap"

	"github.com/tickbase/tickbase/internal/testkit"
)

type entry struct {
	to      netip.AddrPort
	label   string
	seconds uint32
}

// carelessIGD lets anyone replace or delete any mapping.
type carelessIGD struct {
	connection
	entries map[uint16]entry
	// The quirks of some routers.
	onlyPermanent, noLookup, losesAnswer bool
	lowestPort                           uint16
}

func fault(code int) error {
	var err soap.SOAPFaultError
	err.Detail.UPnPError.Errorcode = code
	return &err
}

func (c *carelessIGD) GetSpecificPortMappingEntryCtx(_ context.Context, _ string, port uint16, _ string) (
	uint16, string, bool, string, uint32, error) {
	const noSuchEntry = 714
	e, exists := c.entries[port]
	switch {
	case c.noLookup:
		return 0, "", false, "", 0, fault(codeInvalidAction)
	case !exists:
		return 0, "", false, "", 0, fault(noSuchEntry)
	}
	return e.to.Port(), e.to.Addr().String(), true, e.label, e.seconds, nil
}

func (c *carelessIGD) AddPortMappingCtx(_ context.Context, _ string, port uint16, _ string,
	localPort uint16, localAddr string, _ bool, label string, seconds uint32) error {
	switch {
	case c.onlyPermanent && seconds != 0:
		return fault(codeOnlyPermanentLeases)
	case port < c.lowestPort:
		return fault(codeNotAuthorized)
	}
	c.entries[port] = entry{to: netip.AddrPortFrom(netip.MustParseAddr(localAddr), localPort), label: label, seconds: seconds}
	if c.losesAnswer {
		return context.Canceled
	}
	return nil
}

func (c *carelessIGD) DeletePortMappingCtx(_ context.Context, _ string, port uint16, _ string) error {
	delete(c.entries, port)
	return nil
}

var (
	here      = netip.MustParseAddrPort("192.168.1.2:7777")
	ours      = entry{to: here, label: label, seconds: 600}
	neighbour = entry{to: netip.MustParseAddrPort("192.168.1.3:7777"), label: label, seconds: 600}
)

func TestUPnPMapsAndRemovesOnlyWhatIsItsOwn(t *testing.T) {
	type entries = map[uint16]entry
	byHand := entry{to: here, label: "my game"}
	for name, c := range map[string]struct {
		igd           carelessIGD
		before, after entries
		port          uint16
		mapped        entry
	}{
		"a free port":           {port: 7777, mapped: ours},
		"left by a killed host": {before: entries{7777: {to: here, label: label, seconds: 5}}, port: 7777, mapped: ours},
		"a neighbour's":         {before: entries{7777: neighbour}, port: 7778, mapped: ours, after: entries{7777: neighbour}},
		"set up by hand":        {before: entries{7777: byHand}, port: 7777, mapped: byHand, after: entries{7777: byHand}},
		"only permanent leases": {igd: carelessIGD{onlyPermanent: true}, port: 7777, mapped: entry{to: here, label: label}},
		"no lookup":             {igd: carelessIGD{noLookup: true}, port: 7777, mapped: ours},
		"a forbidden port":      {igd: carelessIGD{lowestPort: 7780}, port: 7780, mapped: ours},
	} {
		t.Run(name, func(t *testing.T) {
			c.igd.entries = c.before
			if c.before == nil {
				c.igd.entries = entries{}
			}
			r := &upnpRouter{connection: &c.igd, local: here}
			port, _, err := r.forward(t.Context(), 7777)
			testkit.Must(t, err)
			testkit.Equal(t, "the port", port, c.port)
			testkit.Equal(t, "its mapping", c.igd.entries[port], c.mapped)
			r.remove(t.Context())
			testkit.Equal(t, "what is left", fmt.Sprint(c.igd.entries), fmt.Sprint(c.after))
		})
	}
}

func TestUPnPLeavesAPortThatHasPassedToSomeoneElse(t *testing.T) {
	igd := &carelessIGD{entries: map[uint16]entry{}}
	r := &upnpRouter{connection: igd, local: here}
	_, _, err := r.forward(t.Context(), 7777)
	testkit.Must(t, err)
	igd.entries[7777] = neighbour
	r.remove(t.Context())
	testkit.Equal(t, "the mapping", igd.entries[7777], neighbour)
}

func TestUPnPRemovesAMappingWhoseAnswerNeverCame(t *testing.T) {
	igd := &carelessIGD{entries: map[uint16]entry{}, losesAnswer: true}
	r := &upnpRouter{connection: igd, local: here}
	_, _, err := r.forward(t.Context(), 7777)
	testkit.ErrorHas(t, err, "canceled")
	r.remove(t.Context())
	testkit.Equal(t, "mappings left", len(igd.entries), 0)
}

func TestUPnPGivesUpOnARouterThatForbidsEveryPort(t *testing.T) {
	r := &upnpRouter{connection: &carelessIGD{lowestPort: 60000}, local: here}
	_, _, err := r.forward(t.Context(), 7777)
	testkit.ErrorHas(t, err, "the router refused (UPnP error 606")
}

// serveGateway answers on 127.0.0.1 with a description of two connections. Only the second, at controlURL, is online.
func serveGateway(t *testing.T, padding int, controlURL string) *url.URL {
	const service = `<service><serviceType>urn:schemas-upnp-org:service:%s:1</serviceType><controlURL>%s</controlURL></service>`
	const answer = `<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body><R>` +
		`<NewExternalIPAddress>%s</NewExternalIPAddress></R></Body></Envelope>`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/offline":
			fmt.Fprintf(w, answer, "")
		case "/online":
			fmt.Fprintf(w, answer, "203.0.113.1")
		default:
			fmt.Fprintf(w, "<root>%s<device><serviceList>"+service+service+"</serviceList></device></root>",
				strings.Repeat(" ", padding), "WANIPConnection", "/offline", "WANPPPConnection", controlURL)
		}
	}))
	t.Cleanup(server.Close)
	location, err := url.Parse(server.URL)
	testkit.Must(t, err)
	return location
}

var loopbackPath = path{gateway: netip.MustParseAddr("127.0.0.1"), local: netip.MustParseAddrPort("127.0.0.1:7777")}

func TestUPnPPicksTheConnectionThatIsOnlineFromADescriptionOfBoundedSize(t *testing.T) {
	r, err := openUPnP(t.Context(), loopbackPath, serveGateway(t, 0, "/online"))
	testkit.Must(t, err)
	addr, err := r.outside(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, "the outside address", addr.String(), "203.0.113.1")

	_, err = openUPnP(t.Context(), loopbackPath, serveGateway(t, maxHTTPAnswerBytes, "/online"))
	testkit.ErrorHas(t, err, "EOF")
}

func TestUPnPTalksToNobodyButTheGateway(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("this machine has only one loopback address")
	}
	other := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a device that is not the gateway got a request")
	})}}
	other.Start()
	defer other.Close()
	redirect := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer redirect.Close()

	for _, named := range []string{other.URL, redirect.URL, serveGateway(t, 0, other.URL).String()} {
		location, err := url.Parse(named)
		testkit.Must(t, err)
		_, err = openUPnP(t.Context(), loopbackPath, location)
		testkit.ErrorHas(t, err, "is not the gateway")
	}
}
