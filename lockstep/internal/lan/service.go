// Package lan announces sessions on the local network, and lists those that others announce, by DNS-SD over multicast DNS on IPv4.
package lan

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/pion/mdns/v2"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/proto"
)

const (
	serviceType = "_tickbase._udp"
	// maxTextBytes bounds the name of a game or a host.
	maxTextBytes = 64
)

// Session is all that an announcement tells, besides the address. Everyone on the network can read it.
type Session struct {
	Game, Name string
	Players    int
	Open       bool
}

// text is the session's TXT record.
func (s Session) text() []mdns.TXTEntry {
	return []mdns.TXTEntry{
		mdns.NewTXTString("game", safetext.Cut(s.Game, maxTextBytes)),
		mdns.NewTXTString("name", safetext.Cut(s.Name, maxTextBytes)),
		mdns.NewTXTString("players", strconv.Itoa(s.Players)),
		mdns.NewTXTString("open", strconv.FormatBool(s.Open)),
	}
}

// readService makes a stranger's announcement safe to show. It refuses one that would send a player out of the local networks.
func readService(service mdns.ServiceEvent, networks []network) (found event.Found, ok bool) {
	addr := netip.AddrPortFrom(service.Addr, service.Instance.Port)
	if !strings.EqualFold(service.Instance.Service, serviceType) || addr.Port() == 0 || !isLocal(addr.Addr(), networks) {
		return found, false
	}
	found.Addr = addr.String()
	for _, entry := range service.Instance.Text {
		value := safetext.Cut(safetext.Text(string(entry.Value)), maxTextBytes)
		switch strings.ToLower(entry.Key) {
		case "game":
			found.Game = value
		case "name":
			found.Name = value
		case "players":
			players, _ := strconv.Atoi(value)
			found.Players = min(max(players, 0), proto.MaxPlayers)
		case "open":
			found.Open = value == "true"
		}
	}
	return found, found.Game != ""
}
