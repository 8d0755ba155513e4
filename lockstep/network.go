package lockstep

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/assetcache"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

// redialAfter spaces the tries to reach a peer.
const redialAfter = 250 * time.Millisecond

func (s *Session) openEndpoint() {
	cache := &assetcache.Cache{Dir: s.opts.CacheDir, MaxBytes: assetcache.DefaultMaxBytes, OnFail: func(err error) {
		s.tell(event.Notice{Message: fmt.Sprintf("the game's assets cannot be cached, so the next join loads them again: %v", err)})
	}}
	s.endpoint = transport.NewEndpoint(s.opts.Conn, s.id, replica.Loose(s.opts.Limits), cache, handler{s})
}

// dialer is the way to one peer.
type dialer struct {
	*transport.Dialer
	busy   bool
	nextAt time.Time
}

// dialers are a session's ways out. The loop's goroutine owns them.
type dialers struct {
	// invited leads to the host of the invite, which has proved invitedKey. It is nil on a peer that started as the host.
	invited    *dialer
	invitedKey proto.Key
	// others lead to those that the log names.
	others map[proto.Key]*dialer
}

// keepLinked starts a dial for each link that the node wants, and listens once it may have to host.
func (s *Session) keepLinked(now time.Time) {
	if s.node.WantsLink() && s.dialers.invited.isDue(now) {
		s.dial(s.dialers.invited)
	}
	wanted := s.node.Wanted(now)
	for _, contact := range wanted {
		if d := s.dialers.of(contact.Key, wanted); d.isDue(now) {
			d.Aim(s.endpoint, contact, s.ways.onLoopback)
			s.dial(d)
		}
	}
	if !s.ways.listens && s.node.WantsCallers() {
		if err := s.listenForPeers(); err != nil {
			s.emit(event.Error{Message: fmt.Sprintf("this peer cannot listen, so it cannot become the host: %v", err)})
		}
	}
}

func (s *Session) listenForPeers() error {
	s.ways.listens = true
	return s.endpoint.Listen()
}

// of keeps the invite's ways for its host, since a port that was forwarded by hand is in no log.
func (all *dialers) of(key proto.Key, wanted []proto.Contact) *dialer {
	if all.invited != nil && key == all.invitedKey {
		return all.invited
	}
	if all.others[key] == nil {
		maps.DeleteFunc(all.others, func(old proto.Key, d *dialer) bool {
			return !d.busy && !slices.ContainsFunc(wanted, func(k proto.Contact) bool { return k.Key == old })
		})
		all.others[key] = &dialer{Dialer: transport.NewContactDialer()}
	}
	return all.others[key]
}

func (d *dialer) isDue(now time.Time) bool { return !d.busy && !now.Before(d.nextAt) }

func (s *Session) dial(d *dialer) {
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
	h.s.fromNetwork(func(now time.Time) {
		if h.s.node.WantsLink() {
			h.s.dialers.invitedKey = link.Key()
		}
		h.s.node.Opened(link, now)
	})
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
