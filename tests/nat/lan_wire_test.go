//go:build linux

package nat_test

// What announcements put on the wire, and what the list takes from it.

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/pion/mdns/v2"
	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"github.com/tickbase/tickbase/internal/testkit"
)

// capture starts to keep the IP packets that a node sends and receives. Its result returns those so far.
func (n *node) capture() (packets func() [][]byte) {
	everyProtocol := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, unix.ETH_P_ALL))
	var socket int
	must(n.t, n.inside(func() (err error) {
		socket, err = unix.Socket(unix.AF_PACKET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, int(everyProtocol))
		return err
	}))
	n.t.Cleanup(func() { unix.Close(socket) })
	return func() (packets [][]byte) {
		for {
			packet := make([]byte, 2048)
			size, err := unix.Read(socket, packet)
			if err != nil {
				return packets
			}
			packets = append(packets, packet[:size])
		}
	}
}

func TestAnAnnouncementHoldsNoPartOfTheInviteAndPassesNoRouter(t *testing.T) {
	home := newLab(t).router(homeNAT)
	desk := home.machine()
	captured := desk.capture()
	host, invite := desk.Host("--lan", "--game", sparksFile)
	home.machine().awaitList("game=sparks")
	host.Say("quit").Exit()

	packets := captured()
	wire := bytes.Join(packets, nil)
	testkit.Has(t, string(wire), "game=sparks", "open=false")
	token := strings.Split(invite, "/")[3]
	raw, err := base32.StdEncoding.DecodeString(strings.ToUpper(token))
	must(t, err)
	const partBytes, partLetters = 5, 8
	for i := range len(raw) - partBytes + 1 {
		part := raw[i : i+partBytes]
		testkit.Equal(t, "bytes of the token crossed", bytes.Contains(wire, part), false)
		testkit.Equal(t, "the token crossed in hex", bytes.Contains(bytes.ToLower(wire), hex.AppendEncode(nil, part)), false)
	}
	for i := range len(token) - partLetters + 1 {
		testkit.Equal(t, "letters of the token crossed", bytes.Contains(bytes.ToLower(wire), []byte(token[i:i+partLetters])), false)
	}
	for _, packet := range packets {
		if bytes.Contains(packet, []byte("game=sparks")) {
			header, err := ipv4.ParseHeader(packet)
			must(t, err)
			testkit.Equal(t, "an announcement's time to live", header.TTL, 1)
		}
	}
}

// announceMany has a node announce sessions of a game, all at one address.
func (n *node) announceMany(count int, game string, at netip.Addr) {
	name := fmt.Sprintf("%s-%x", n.namespace, at.As4())
	options := []mdns.ServerOption{mdns.WithLocalNames(name + ".local"), mdns.WithLocalAddress(at.AsSlice())}
	for i := range count {
		text := []mdns.TXTEntry{mdns.NewTXTString("game", game)}
		service := mdns.ServiceInstance{Instance: fmt.Sprint(name, "-", i), Service: "_tickbase._udp", Port: uint16(1 + i), Text: text}
		options = append(options, mdns.WithService(service))
	}
	var responder *mdns.Conn
	must(n.t, n.inside(func() error {
		socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353})
		if err == nil {
			responder, err = mdns.NewServer(ipv4.NewPacketConn(socket), nil, options...)
		}
		return err
	}))
	n.t.Cleanup(func() { responder.Close() })
}

func TestStrangersAnnouncementsAreBoundedAndSafeToShow(t *testing.T) {
	internet := newLab(t)
	home := internet.router(homeNAT)
	stranger, laptop := home.plug(), home.machine()
	stranger.announceMany(1, "elsewhere", internet.gateway)
	testkit.Equal(t, "sessions listed outside the local network", len(laptop.list()), 0)

	stranger.announceMany(100, "\x1b[2J"+strings.Repeat("x", 200), stranger.ip)
	const maxListed = 64
	found := laptop.awaitList(slices.Repeat([]string{"open=false"}, maxListed)...)
	testkit.Equal(t, "the game", found[0].Text("game"), "\ufffd[2J"+strings.Repeat("x", 58))
}
