package transport

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickbase/tickbase/lockstep/internal/relay"
	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/proto"
)

const (
	scheme = "tickbase://"
	// DefaultPort is where a host listens unless told otherwise.
	DefaultPort = "7777"
	tokenBytes  = len(fingerprint{}) + len(proto.Secret{})
	roomBytes   = 10
)

var (
	schemeInAnyCase = regexp.MustCompile(`(?i)` + scheme)
	leadingLetters  = regexp.MustCompile(`^[a-zA-Z0-9]*`)
	hostName        = regexp.MustCompile(`^[a-zA-Z0-9._-]+$`)
	// invisible matches soft hyphens, zero-width spaces and marks of direction, which chats put into long words.
	invisible = regexp.MustCompile(`\p{Cf}`)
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
	// Others are more addresses to try.
	Others []netip.AddrPort
	// Relay is zero without one.
	Relay ViaRelay
}

// ErrBadInvite is wrapped by every error about an invite's text.
var ErrBadInvite = errors.New("cannot read the invite")

// NewInvite invites to a host that listens on an address. If that is no particular one, it lists this machine's.
func NewInvite(id Identity, listening net.Addr) Invite {
	invite := Invite{Addr: listening.String(), host: fingerprintOf(id.Key()), Secret: id.Secret()}
	udp, ok := listening.(*net.UDPAddr)
	if !ok || !udp.IP.IsUnspecified() {
		return invite
	}
	invite.Addr = fmt.Sprint("127.0.0.1:", udp.Port)
	if own := route.Own(listening); len(own) > 0 {
		invite.Addr, invite.Others = own[0].String(), own[1:]
	}
	return invite
}

// MoveTo puts one address in place of the host's own. If that has no port, it gets the one that the host listens on.
func (i *Invite) MoveTo(text string, listening net.Addr) error {
	_, port, _ := net.SplitHostPort(listening.String())
	addr, ok := namedAddr(text, port)
	if !ok {
		return fmt.Errorf("%q is not a public address: it should look like game.example.com:%s", text, DefaultPort)
	}
	i.Addr, i.Others = addr, nil
	return nil
}

// With adds an address, unless it is zero.
func (i Invite) With(addr netip.AddrPort) Invite {
	if addr.IsValid() {
		i.Others = append(slices.Clip(i.Others), addr)
	}
	return i
}

// Room names the session's first host to a relay.
func (i Invite) Room() string { return cmp.Or(i.Relay.Room, hex.EncodeToString(i.host[:roomBytes])) }

func (i Invite) String() string {
	return scheme + i.Addr + "/" + encodeLetters(append(i.host[:], i.Secret[:]...)) + i.via()
}

// ParseInvite reads tickbase://HOST:PORT/TOKEN, with or without /via/ and more, or a bare address, as pasted from a chat.
func ParseInvite(text string) (Invite, error) {
	addr, rest, _ := strings.Cut(unwrap(text), "/")
	addr, ok := withPort(addr, DefaultPort)
	if !ok {
		return Invite{}, fmt.Errorf("%w: it should look like %sHOST:PORT/TOKEN", ErrBadInvite, scheme)
	}
	invite := Invite{Addr: addr}
	if rest == "" {
		return invite, nil
	}
	token := tokenLetters(rest)
	raw, err := decodeLetters(token)
	if err != nil || len(raw) != tokenBytes {
		return Invite{}, fmt.Errorf("%w: its token is cut short or mistyped; copy it again, whole", ErrBadInvite)
	}
	copy(invite.host[:], raw)
	copy(invite.Secret[:], raw[len(invite.host):])
	unbroken := strings.Join(strings.Fields(rest), "")
	if err := invite.readVia(unbroken[len(token):]); err != nil {
		return Invite{}, fmt.Errorf("%w: %w; copy it again, whole", ErrBadInvite, err)
	}
	return invite, nil
}

// withPort makes HOST:PORT of an address whose port may be left out.
func withPort(addr, defaultPort string) (hostPort string, ok bool) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		host, port = strings.Trim(addr, "[]"), defaultPort
	}
	number, err := strconv.ParseUint(port, 10, 16)
	return net.JoinHostPort(host, port), err == nil && number != 0 && host != "" && !strings.ContainsFunc(host, unicode.IsSpace)
}

// namedAddr is withPort for an address that goes into an invite, and so must be an IP address or a plain name.
func namedAddr(text, defaultPort string) (hostPort string, ok bool) {
	addr, ok := withPort(text, defaultPort)
	host, _, _ := net.SplitHostPort(addr)
	ip, notIP := netip.ParseAddr(host)
	return addr, ok && (notIP == nil && !ip.IsUnspecified() || notIP != nil && hostName.MatchString(host))
}

// RelayAddr checks a relay's address, and gives it TURN's port if it has none.
func RelayAddr(text string) (string, error) {
	addr, ok := namedAddr(text, relay.DefaultPort)
	if !ok || len(addr) > maxRelayNameBytes {
		return "", fmt.Errorf("%q is not a relay's address: it should look like relay.example.com:%s", text, relay.DefaultPort)
	}
	return addr, nil
}

// unwrap takes off the scheme and all before it, the marks and spaces at both ends, and what is invisible.
func unwrap(text string) string {
	text = invisible.ReplaceAllString(text, "")
	if found := schemeInAnyCase.FindStringIndex(text); found != nil {
		text = text[found[1]:]
	}
	// An IPv6 address may start or end with a colon, and a file's path must not turn into a host's name.
	text = strings.TrimLeftFunc(text, func(r rune) bool { return isMark(r) && !strings.ContainsRune(`:./\_`, r) })
	text = strings.TrimRightFunc(text, func(r rune) bool { return isMark(r) && r != ':' })
	if addr, _, _ := strings.Cut(text, "/"); strings.Contains(addr, "]") {
		return "[" + text // that bracket was the address's own
	}
	return text
}

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// tokenLetters is the token that a text starts with. It may be broken over lines, and anything may follow it.
func tokenLetters(text string) string {
	var token string
	for part := range strings.FieldsSeq(text) {
		letters := leadingLetters.FindString(part)
		token += letters
		if letters != part || len(token) >= base32.StdEncoding.EncodedLen(tokenBytes) {
			break
		}
	}
	return token
}
