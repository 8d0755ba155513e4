package transport

// What an invite has after its token: the host's other addresses, and its relay.
// It is letters too, so that no shell or chat takes any of it for its own.

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"net/netip"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/relay"
)

const (
	viaMark = "/via/"
	// The bytes come in groups, which base32 needs no padding for. The first byte counts them, and the last two check all.
	groupBytes, groupLetters = 5, 8
	checkBytes               = 2
	// maxOthers bounds the addresses that an invite can make a client send to, besides its first.
	maxOthers = 8
	// maxRelayNameBytes bounds a relay's HOST:PORT.
	maxRelayNameBytes = 200
)

// Between count and check come items: a kind, a length and that many bytes. A kind that is unknown here is passed over.
const (
	paddingItem = iota
	addressItem
	relayItem
	roomItem
)

// ViaRelay is how the holder of an invite reaches the host through a relay.
type ViaRelay struct {
	// Addr is the relay's HOST:PORT, and Port is the host's there.
	Addr string
	Port uint16
	Pass relay.Pass
	// Room is set if the host is a guest in that of an earlier one.
	Room string
}

var errBadVia = errors.New("its end is cut short or mistyped")

func (i Invite) via() string {
	data := []byte{0}
	add := func(kind byte, content []byte) { data = append(append(data, kind, byte(len(content))), content...) }
	for _, addr := range i.Others {
		content, _ := addr.MarshalBinary() // it cannot fail
		add(addressItem, content)
	}
	if r := i.Relay; r.Addr != "" {
		add(relayItem, slices.Concat(binary.BigEndian.AppendUint16(nil, r.Port), r.Pass[:], []byte(r.Addr)))
	}
	if room, _ := hex.DecodeString(i.Relay.Room); len(room) > 0 {
		add(roomItem, room)
	}
	if len(data) == 1 {
		return ""
	}
	for (len(data)+checkBytes)%groupBytes != 0 {
		data = append(data, paddingItem)
	}
	data[0] = byte((len(data) + checkBytes) / groupBytes)
	return viaMark + encodeLetters(append(data, check(data)...))
}

func check(data []byte) []byte {
	return binary.BigEndian.AppendUint16(nil, uint16(crc32.ChecksumIEEE(data)))
}

// readVia takes the text that follows the token, with no spaces in it. That may be anything else.
func (i *Invite) readVia(text string) error {
	letters, found := strings.CutPrefix(strings.ToLower(text)+"/", viaMark)
	if !found && len(text) > 1 && strings.HasPrefix(viaMark, strings.ToLower(text)) {
		return errBadVia
	}
	if !found {
		return nil
	}
	first, err := decodeGroups(letters, 1)
	if err != nil {
		return err
	}
	data, err := decodeGroups(letters, int(first[0]))
	if err != nil {
		return err
	}
	data, sum := data[:len(data)-checkBytes], data[len(data)-checkBytes:]
	if !bytes.Equal(sum, check(data)) {
		return errBadVia
	}
	return i.readItems(data[1:])
}

func decodeGroups(letters string, groups int) ([]byte, error) {
	data, _ := decodeLetters(letters[:min(groups*groupLetters, len(letters))])
	if groups == 0 || len(data) != groups*groupBytes {
		return nil, errBadVia
	}
	return data, nil
}

func (i *Invite) readItems(data []byte) error {
	for len(data) > 0 && data[0] != paddingItem {
		if len(data) < 2 || len(data) < 2+int(data[1]) {
			return errBadVia
		}
		end := 2 + int(data[1])
		if err := i.readItem(data[0], data[2:end]); err != nil {
			return errBadVia
		}
		data = data[end:]
	}
	return nil
}

func (i *Invite) readItem(kind byte, content []byte) (err error) {
	const relayHead = 2 + len(relay.Pass{})
	switch {
	case kind == addressItem && len(i.Others) < maxOthers:
		var addr netip.AddrPort
		if addr.UnmarshalBinary(content) != nil || !addr.Addr().IsGlobalUnicast() || addr.Addr().Zone() != "" {
			return errBadVia
		}
		i.Others = append(i.Others, addr)
	case kind == relayItem && len(content) <= relayHead, kind == roomItem && len(content) != roomBytes:
		return errBadVia
	case kind == roomItem:
		i.Relay.Room = hex.EncodeToString(content)
	case kind == relayItem:
		i.Relay = ViaRelay{Port: binary.BigEndian.Uint16(content), Pass: relay.Pass(content[2:])}
		i.Relay.Addr, err = RelayAddr(string(content[relayHead:]))
	}
	return err
}

func encodeLetters(data []byte) string {
	return strings.ToLower(base32.StdEncoding.EncodeToString(data))
}

func decodeLetters(letters string) ([]byte, error) {
	return base32.StdEncoding.DecodeString(strings.ToUpper(letters))
}
