package lan

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/pion/mdns/v2"
	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"
)

const (
	// updateEvery is how often an announcement is compared with its session, and with the machine's networks.
	updateEvery = time.Second
	// keepSeconds is how long another program, such as Avahi, may keep a record. In answers, the library gives the bare name 75 minutes.
	keepSeconds = 120
)

// group is where multicast DNS is spoken. A socket that listens on it shares the port with other programs.
var group = net.UDPAddrFromAddrPort(netip.MustParseAddrPort("224.0.0.251:5353"))

// Announce tells the local networks of a session that listens at an address, until the context ends.
// It calls failed once each time that it becomes unable to, and goes on trying.
func Announce(ctx context.Context, listening netip.AddrPort, describe func() Session, failed func(error)) {
	fail := func(err error) { failed(fmt.Errorf("the session cannot be announced on the local network: %w", err)) }
	a := announcer{addr: listening.Addr().Unmap(), port: listening.Port()}
	if err := checkListening(a.addr); err != nil {
		fail(err)
		return
	}
	// A random name needs no probing for a conflict, and says nothing about the host's key.
	a.instance = "tickbase-" + strings.ToLower(rand.Text()[:10])
	defer a.withdraw()
	ticker := time.NewTicker(updateEvery)
	defer ticker.Stop()
	for failing := false; ; {
		err := a.update(describe())
		if err != nil && !failing {
			fail(err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func checkListening(addr netip.Addr) error {
	const advice = "listen on every address, as with :7777"
	switch {
	case addr.IsLoopback():
		return errors.New("the host listens only on loopback; " + advice)
	case addr.Is6() && !addr.IsUnspecified():
		return errors.New("the host listens only on IPv6; " + advice)
	}
	return nil
}

// announcer answers for one session.
type announcer struct {
	instance string
	addr     netip.Addr
	port     uint16

	// responder is nil while there is no network.
	responder *mdns.Conn
	networks  []network
}

func (a *announcer) update(session Session) error {
	networks, err := a.reachedNetworks()
	if a.responder != nil && slices.EqualFunc(networks, a.networks, network.equal) {
		return a.responder.UpdateTXT(a.instance, serviceType, session.text())
	}
	a.withdraw()
	if err != nil {
		return err
	}
	service := mdns.ServiceInstance{Instance: a.instance, Service: serviceType, Port: a.port, Text: session.text()}
	options := []mdns.ServerOption{mdns.WithLocalNames(a.instance + ".local"), mdns.WithService(service), mdns.WithResponseTTL(keepSeconds)}
	if !a.addr.IsUnspecified() {
		options = append(options, mdns.WithLocalAddress(a.addr.AsSlice()))
	}
	a.responder, err = openMDNS(group, networks, options...)
	if err != nil {
		return err
	}
	a.networks = networks
	a.tellUnasked(keepSeconds)
	return nil
}

// reachedNetworks are those on which the host can be joined.
func (a *announcer) reachedNetworks() ([]network, error) {
	networks, err := localNetworks()
	if err != nil || a.addr.IsUnspecified() {
		return networks, err
	}
	networks = slices.DeleteFunc(networks, func(n network) bool { return n.prefix.Addr() != a.addr })
	if len(networks) == 0 {
		return nil, fmt.Errorf("the host listens on %s, which is on no network with multicast", a.addr)
	}
	return networks, nil
}

func (a *announcer) withdraw() {
	if a.responder != nil {
		_ = a.responder.Close()
		a.responder = nil
		a.tellUnasked(0)
	}
}

// tellUnasked says that the session has come or, with 0 seconds, that it has gone. The library says neither,
// and other programs than Tickbase seldom ask. So it is no failure if this is lost.
func (a *announcer) tellUnasked(seconds uint32) {
	const service = serviceType + ".local."
	pointer := dnsmessage.Resource{
		Header: dnsmessage.ResourceHeader{Name: dnsmessage.MustNewName(service), Class: dnsmessage.ClassINET, TTL: seconds},
		Body:   &dnsmessage.PTRResource{PTR: dnsmessage.MustNewName(a.instance + "." + service)},
	}
	message := dnsmessage.Message{Header: dnsmessage.Header{Response: true, Authoritative: true}, Answers: []dnsmessage.Resource{pointer}}
	packet, err := message.Pack()
	if err != nil {
		return
	}
	socket, err := net.ListenUDP("udp4", group)
	if err != nil {
		return
	}
	defer socket.Close()
	for _, via := range interfacesOf(a.networks) {
		if ipv4.NewPacketConn(socket).SetMulticastInterface(&via) == nil {
			_, _ = socket.WriteTo(packet, group)
		}
	}
}
