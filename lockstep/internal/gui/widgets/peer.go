package widgets

import (
	"fmt"
	"image/color"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// PeerDotWidth is the room that [UI.PeerDot] takes.
const PeerDotWidth = 16

// PeerDot paints a dot in a peer's colour at the left of a row, and cuts that part off the row.
func (ui *UI) PeerDot(row *canvas.Box, peer event.Peer) {
	const radius = 5
	slot := row.CutLeft(PeerDotWidth)
	ui.Circle(canvas.Pt(slot.X+radius, slot.Centre().Y), radius, PlayerColor(peer.Player))
}

// PeerName marks the peer that is this window's own player.
func PeerName(peer event.Peer, ownPlayer int) string {
	if peer.Player > 0 && peer.Player == ownPlayer {
		return peer.Name + " (you)"
	}
	return peer.Name
}

// PeerLink is a peer's round trip, or why it has none.
func PeerLink(peer event.Peer) (text string, tone color.NRGBA) {
	switch {
	case peer.Silent:
		return "silent", Danger
	case peer.Loading:
		return "loading", Warning
	}
	return fmt.Sprintf("%d ms", peer.RoundTrip.Round(time.Millisecond).Milliseconds()), Muted
}

// PeerRoute is empty unless the host reaches the peer through a relay.
func PeerRoute(peer event.Peer) string {
	if peer.Relayed {
		return string(event.Relayed)
	}
	return ""
}
