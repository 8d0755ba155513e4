package transport

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickbase/tickbase/proto"
)

const (
	scheme = "tickbase://"
	// DefaultPort is where a host listens unless told otherwise.
	DefaultPort = "7777"
	tokenBytes  = len(fingerprint{}) + len(proto.Secret{})
)

var (
	schemeInAnyCase = regexp.MustCompile(`(?i)` + scheme)
	leadingLetters  = regexp.MustCompile(`^[a-zA-Z0-9]*`)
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
	addr, token, _ := strings.Cut(unwrap(text), "/")
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		host, port = strings.Trim(addr, "[]"), DefaultPort
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || host == "" || strings.ContainsFunc(host, unicode.IsSpace) {
		return Invite{}, fmt.Errorf("%w: it should look like %sHOST:PORT/TOKEN", ErrBadInvite, scheme)
	}
	invite := Invite{Addr: net.JoinHostPort(host, port)}
	if token == "" {
		return invite, nil
	}
	raw, err := base32.StdEncoding.DecodeString(strings.ToUpper(tokenLetters(token)))
	if err != nil || len(raw) != tokenBytes {
		return Invite{}, fmt.Errorf("%w: its token is cut short or mistyped; copy it again, whole", ErrBadInvite)
	}
	copy(invite.host[:], raw)
	copy(invite.Secret[:], raw[len(invite.host):])
	return invite, nil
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
