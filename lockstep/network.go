package lockstep

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/assetcache"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

// redialAfter spaces the tries to reach a host.
const redialAfter = 250 * time.Millisecond

func (s *Session) openEndpoint(id transport.Identity) {
	cache := &assetcache.Cache{Dir: s.opts.CacheDir, MaxBytes: assetcache.DefaultMaxBytes, OnFail: func(err error) {
		s.tell(event.Notice{Message: fmt.Sprintf("the game's assets cannot be cached, so the next join loads them again: %v", err)})
	}}
	s.endpoint = transport.NewEndpoint(s.opts.Conn, id, replica.Loose(s.opts.Limits), cache, handler{s})
}

// dialer is a client's way to its host.
type dialer struct {
	*transport.Dialer
	busy   bool
	nextAt time.Time
}

// keepLinked starts a dial whenever the node wants a link.
func (s *Session) keepLinked(now time.Time) {
	d := &s.dialer
	if d.busy || !s.node.WantsLink() || now.Before(d.nextAt) {
		return
	}
	d.busy = true
	s.workers.Go(func() {
		err := d.Dial(s.running, s.endpoint)
		s.fromNetwork(func(now time.Time) {
			d.busy, d.nextAt = false, now.Add(redialAfter)
			if impostor, ok := errors.AsType[*transport.ImpostorError](err); ok {
				s.node.DialFailed(fmt.Errorf("%w: %w", ErrRefused, impostor))
			}
		})
	})
}

func (s *Session) fromNetwork(work func(now time.Time)) {
	select {
	case s.network <- work:
	case <-s.running.Done():
	}
}

// handler passes what the transport hears to the loop.
type handler struct{ s *Session }

func (h handler) Opened(link *transport.Link) {
	h.s.fromNetwork(func(now time.Time) { h.s.node.Opened(link, now) })
}

func (h handler) Receive(link *transport.Link, m proto.Message, reliable bool) {
	h.s.fromNetwork(func(now time.Time) { h.s.node.Receive(link, m, reliable, now) })
}

func (h handler) ReceiveTransfer(link *transport.Link, t *replication.Transfer) {
	h.s.fromNetwork(func(now time.Time) { h.s.node.ReceiveTransfer(link, t, now) })
}

func (h handler) Loading(progress event.Loading) {
	h.s.fromNetwork(func(time.Time) { h.s.emit(progress) })
}

func (h handler) Lost(link *transport.Link, err error) {
	h.s.fromNetwork(func(now time.Time) { h.s.node.Lost(link, err, now) })
}
