package transport

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/proto"
)

const (
	scheme = "tickbase://"
	// DefaultPort is where a host listens unless told otherwise.
	DefaultPort = "7777"
)

// fingerprint makes the token 35 bytes, so that every base32 letter of it counts.
type fingerprint [19]byte

func fingerprintOf(key proto.Key) fingerprint {
	sum := sha256.Sum256(key[:])
	return fingerprint(sum[:])
}

// Invite says where a host is, how to know it, and how to get in. A bare address has only the first.
type Invite struct {
	Addr   string
	host   fingerprint
	Secret proto.Secret
}

// ErrBadInvite is wrapped by every error about an invite's text.
var ErrBadInvite = errors.New("cannot read the invite")

// NewInvite invites to a host that listens on an address.
func NewInvite(id Identity, listening net.Addr) Invite {
	addr := listening.String()
	if udp, ok := listening.(*net.UDPAddr); ok && udp.IP.IsUnspecified() {
		addr = (&net.UDPAddr{IP: reachableIP(), Port: udp.Port}).String()
	}
	return Invite{Addr: addr, host: fingerprintOf(id.Key()), Secret: id.Secret()}
}

// reachableIP guesses the address that others on this network would use.
func reachableIP() net.IP {
	interfaces, _ := net.Interfaces()
	for _, candidate := range interfaces {
		addrs, _ := candidate.Addrs()
		for _, addr := range addrs {
			network, ok := addr.(*net.IPNet)
			if ok && candidate.Flags&net.FlagRunning != 0 && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
				return network.IP
			}
		}
	}
	return net.IPv4(127, 0, 0, 1)
}

func (i Invite) String() string {
	return scheme + i.Addr + "/" + strings.ToLower(base32.StdEncoding.EncodeToString(append(i.host[:], i.Secret[:]...)))
}

// ParseInvite reads tickbase://HOST:PORT/TOKEN or a bare address, as pasted from a chat.
func ParseInvite(text string) (Invite, error) {
	rest := strings.TrimRight(strings.Trim(text, " \t\r\n\"'`<>"), "./")
	if len(rest) >= len(scheme) && strings.EqualFold(rest[:len(scheme)], scheme) {
		rest = rest[len(scheme):]
	}
	addr, token, _ := strings.Cut(rest, "/")
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		host, port = strings.Trim(addr, "[]"), DefaultPort
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" || strings.ContainsAny(host, " \t") {
		return Invite{}, fmt.Errorf("%w: it should look like %sHOST:PORT/TOKEN", ErrBadInvite, scheme)
	}
	invite := Invite{Addr: net.JoinHostPort(host, port)}
	if token == "" {
		return invite, nil
	}
	raw, err := base32.StdEncoding.DecodeString(strings.ToUpper(token))
	if err != nil || len(raw) != len(invite.host)+len(invite.Secret) {
		return Invite{}, fmt.Errorf("%w: its token is cut short or mistyped; copy it again, whole", ErrBadInvite)
	}
	copy(invite.host[:], raw)
	copy(invite.Secret[:], raw[len(invite.host):])
	return invite, nil
}
