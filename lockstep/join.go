package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/world"
)

// Join enters the session of an invite, and returns once it has the world and the game's assets.
// The host must run the given game; the zero Game takes the host's, if that is
// a .sql game or one of Options.Games. Later it follows the host's reloads. The context bounds only the joining:
// leave with [Session.Close].
//
// A session that loses its connection gets it back by itself.
func Join(ctx context.Context, game world.Game, invite string, opts Options) (*Session, error) {
	s, err := openSession(opts, false, nil)
	if err != nil {
		return nil, err
	}
	return s.enter(ctx, game, invite)
}

// enter joins, and waits for the world.
func (s *Session) enter(ctx context.Context, game world.Game, invite string) (*Session, error) {
	if err := s.join(ctx, game, invite); err != nil {
		s.release()
		return nil, err
	}
	go s.run()
	select {
	case <-s.ready:
		return s, nil
	case <-s.done:
		if s.Game().Name != "" { // it joined, and the session has already ended
			return s, nil
		}
		return nil, cmp.Or(s.err, ErrEnded)
	case <-ctx.Done():
		_ = s.Close()
		return nil, ctx.Err()
	}
}

func (s *Session) join(ctx context.Context, game world.Game, text string) error {
	invite, err := transport.ParseInvite(text)
	if err != nil {
		return err
	}
	invited, err := transport.NewDialer(ctx, invite)
	if err != nil {
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, invite.Addr, err)
	}
	s.dialers.invited = &dialer{Dialer: invited}
	if s.opts.Conn == nil {
		s.opts.Conn, err = listen(invited.LocalAddr())
		if err != nil {
			return err
		}
	}
	cfg := replication.ClientConfig{Secret: invite.Secret, Addr: invite.Addr, ReachWithin: min(reachWithin, s.opts.hostTimeout())}
	cfg.Games, cfg.Strict, err = s.opts.games(game)
	if err != nil {
		return err
	}
	s.node.Follow(cfg, time.Now())
	s.openWaysAsGuest(invite)
	s.openEndpoint()
	return nil
}

// JoinBot has one of a host's own bots join it over QUIC, as a session of its own. The bot of each number,
// from 1, has one seat, also when the session is resumed, and needs no key for it. The host must listen.
func (s *Session) JoinBot(ctx context.Context, number int, opts Options) (*Session, error) {
	if s.Invite() == "" {
		return nil, errors.New("only a host that listens can have bots")
	}
	opts.Bot = true
	opts.Games = []world.Game{s.Game()} // and not the one to insist on, since it may be reloaded meanwhile
	opts.Name = cmp.Or(opts.Name, fmt.Sprint("bot", number))
	var id *transport.Identity
	if opts.KeyFile == "" {
		id = new(s.id.Bot(number))
	}
	bot, err := openSession(opts, false, id)
	if err != nil {
		return nil, err
	}
	if err := s.call(ctx, func(now time.Time) error { return s.node.ExpectBot(number, bot.id.Key(), now) }); err != nil {
		bot.release()
		return nil, err
	}
	return bot.enter(ctx, world.Game{}, s.localInvite())
}

// localInvite reaches this host without leaving the machine. With succession it keeps the other ways, which lead to the next host.
func (s *Session) localInvite() string {
	invite, _ := transport.ParseInvite(s.Invite())
	if !s.Status().Succession {
		invite.Others, invite.Relay = nil, transport.ViaRelay{}
	} else if first, _ := netip.ParseAddrPort(invite.Addr); first.Addr().IsGlobalUnicast() {
		invite = invite.With(first)
	}
	invite.Addr = s.opts.Conn.LocalAddr().String()
	if host, port, _ := net.SplitHostPort(invite.Addr); net.ParseIP(host).IsUnspecified() {
		invite.Addr = net.JoinHostPort("127.0.0.1", port)
	}
	return invite.String()
}
