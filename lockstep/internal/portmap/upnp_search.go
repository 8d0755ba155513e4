package portmap

// Finding the gateway's UPnP service. goupnp's own search would fetch whatever address any device names, without a limit on its size.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/huin/goupnp"
	igd "github.com/huin/goupnp/dcps/internetgateway2"
)

const (
	gatewayDevice = "urn:schemas-upnp-org:device:InternetGatewayDevice:"
	// A device may wait a second before it answers a search.
	searchWithin = 1400 * time.Millisecond
	// searchRepeats makes up for lost packets.
	searchRepeats = 2

	maxSearchAnswerBytes = 2048
	maxHTTPAnswerBytes   = 256 << 10
)

var searchGroup = netip.MustParseAddrPort("239.255.255.250:1900")

func findUPnP(ctx context.Context, p path) (router, error) {
	location, err := search(ctx, p)
	if err != nil {
		return nil, err
	}
	return openUPnP(ctx, p, location)
}

// search asks by SSDP where the gateway's description is. It listens to no other device.
func search(ctx context.Context, p path) (*url.URL, error) {
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(p.local.Addr(), 0)))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, searchWithin)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	const question = "M-SEARCH * HTTP/1.1\r\nHOST: %s\r\nMAN: \"ssdp:discover\"\r\nMX: 1\r\nST: %s%d\r\n\r\n"
	for range searchRepeats {
		for version := 1; version <= 2; version++ {
			// Some routers hear only the group. Asking the gateway itself lets its answer through this machine's firewall.
			for _, to := range []netip.AddrPort{netip.AddrPortFrom(p.gateway, searchGroup.Port()), searchGroup} {
				_, _ = conn.WriteToUDPAddrPort(fmt.Appendf(nil, question, searchGroup, gatewayDevice, version), to)
			}
		}
	}
	packet := make([]byte, maxSearchAnswerBytes)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(packet)
		if err != nil {
			return nil, err
		}
		if location, ok := readSearchAnswer(packet[:n]); ok && from.Addr() == p.gateway {
			return location, nil
		}
	}
}

func readSearchAnswer(packet []byte) (location *url.URL, ok bool) {
	answer, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(packet)), nil)
	if err != nil {
		return nil, false
	}
	defer answer.Body.Close()
	location, err = answer.Location()
	return location, err == nil && strings.Contains(answer.Header.Get("ST"), gatewayDevice)
}

// openUPnP reads the gateway's description, and picks the connection that is online. Many routers also list one that is not.
func openUPnP(ctx context.Context, p path, location *url.URL) (router, error) {
	client := gatewayClient(p)
	root, err := describe(ctx, client, location)
	if err != nil {
		return nil, err
	}
	var connections []connection
	root.Device.VisitServices(func(service *goupnp.Service) {
		c := goupnp.ServiceClient{SOAPClient: service.NewSOAPClient(), RootDevice: root, Location: location, Service: service}
		c.SOAPClient.HTTPClient = *client
		switch service.ServiceType {
		case igd.URN_WANIPConnection_2:
			connections = append(connections, &igd.WANIPConnection2{ServiceClient: c})
		case igd.URN_WANIPConnection_1:
			connections = append(connections, &igd.WANIPConnection1{ServiceClient: c})
		case igd.URN_WANPPPConnection_1:
			connections = append(connections, &igd.WANPPPConnection1{ServiceClient: c})
		}
	})
	failures := errors.New("no connection of the router is online")
	for _, c := range connections {
		r := &upnpRouter{connection: c, local: p.local}
		addr, err := r.outside(ctx)
		if err == nil && isPublic(addr) {
			return r, nil
		}
		if err == nil {
			err = &notPublicError{addr: addr}
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

func describe(ctx context.Context, client *http.Client, location *url.URL) (*goupnp.RootDevice, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	answer, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	decoder := xml.NewDecoder(answer.Body)
	// All that matters in a description is ASCII, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	var root goupnp.RootDevice
	if err := decoder.Decode(&root); err != nil {
		return nil, err
	}
	base, err := location.Parse(strings.TrimSpace(root.URLBaseStr))
	if err != nil {
		return nil, err
	}
	root.SetURLBase(base)
	return &root, nil
}

// gatewayClient reaches the gateway alone, whatever a description or a redirect names, and through no proxy.
func gatewayClient(p path) *http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: p.local.Addr().AsSlice()}}
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		if to, err := netip.ParseAddrPort(addr); err != nil || to.Addr() != p.gateway {
			return nil, fmt.Errorf("%s is not the gateway", addr)
		}
		conn, err := dialer.DialContext(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		return limitedConn{Conn: conn, limited: io.LimitReader(conn, maxHTTPAnswerBytes)}, nil
	}
	return &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true, DisableCompression: true}}
}

type limitedConn struct {
	net.Conn
	limited io.Reader
}

func (c limitedConn) Read(b []byte) (int, error) { return c.limited.Read(b) }
