package transport

// A link that may be relayed swaps addresses with its other end. The node knows nothing of that.

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/proto"
)

// minKnockGap bounds how often one client can make its host knock.
const minKnockGap = 400 * time.Millisecond

// routing is a link's part in that. The goroutine that reads the stream owns knockedAt.
type routing struct {
	welcomed  chan struct{}
	knockedAt time.Time
}

func (l *Link) routeToken() route.Token {
	state := l.conn.ConnectionState().TLS
	token, _ := state.ExportKeyingMaterial("tickbase route", nil, len(route.Token{})) // TLS 1.3 always can
	return route.Token(token)
}

// keepRoute runs until the connection ends.
func (l *Link) keepRoute() {
	socket, ctx := l.endpoint.socket, l.conn.Context()
	switch {
	case socket == nil:
	case l.hosting:
		defer socket.Answer(l.routeToken())()
		<-ctx.Done()
	default:
		select {
		case <-ctx.Done():
		case <-l.routing.welcomed:
			socket.Steer(ctx, l.conn.RemoteAddr().(*route.Path), l.routeToken(), func(own *proto.Addresses) { l.Send(own) })
		}
	}
}

// endRouting has the socket forget the link. Call it once the stream is read, so that no message can undo that.
func (l *Link) endRouting() {
	if socket := l.endpoint.socket; socket != nil {
		socket.Forget(l.conn)
	}
}

// takeRouting looks at each message of the stream, and reports whether it was for the link alone.
func (l *Link) takeRouting(m proto.Message) bool {
	if _, ok := m.(*proto.Welcome); ok {
		tryPut(l.routing.welcomed, struct{}{})
	}
	theirs, ok := m.(*proto.Addresses)
	socket := l.endpoint.socket
	switch {
	case !ok || socket == nil:
	case !l.hosting:
		l.conn.RemoteAddr().(*route.Path).Offered(theirs)
	case l.admitted():
		socket.NoteRelayPort(l.conn, route.Relayed(theirs.Relayed))
		l.answerAddresses(socket, theirs)
	}
	return ok
}

func (l *Link) answerAddresses(socket *route.Socket, theirs *proto.Addresses) {
	if time.Since(l.routing.knockedAt) < minKnockGap {
		return
	}
	l.routing.knockedAt = time.Now()
	if route.IsRelayed(l.conn.RemoteAddr()) {
		socket.Knock(l.routeToken(), theirs)
	}
	l.Send(socket.Addresses())
}
