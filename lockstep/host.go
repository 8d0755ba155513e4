package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Host starts a session, in which it plays unless it spectates. Others can join
// if Options.Listen is set. The context bounds only the start: end the session
// with [Session.Close].
func Host(ctx context.Context, game world.Game, opts Options) (*Session, error) {
	s, id, err := newSession(opts)
	if err != nil {
		return nil, err
	}
	if err := s.host(ctx, game, id); err != nil {
		s.release()
		return nil, err
	}
	go s.run()
	return s, nil
}

func (s *Session) host(ctx context.Context, game world.Game, id transport.Identity) (err error) {
	if s.opts.Conn == nil && s.opts.Listen != "" {
		if s.opts.Conn, err = listen(s.opts.Listen); err != nil {
			return err
		}
	}
	w, state, err := firstWorld(ctx, game, s.opts)
	if err != nil {
		return err
	}
	cfg, err := s.hostConfig(w.Game(), id)
	if err == nil {
		s.sequencer, err = replication.NewSequencer(cfg, w, state, time.Now())
	}
	if err != nil {
		w.Close()
		return err
	}
	s.machine = s.sequencer
	if conn := s.opts.Conn; conn != nil {
		s.connect(id)
		if err := s.endpoint.Listen(); err != nil {
			return err
		}
		s.invite = transport.NewInvite(id, conn.LocalAddr()).String()
		s.fresh = append(s.fresh, queuedEvent{event: event.Listening{Addr: conn.LocalAddr().String(), Invite: s.invite}})
	}
	s.sequencer.Start(time.Now())
	s.publish(time.Now())
	return nil
}

func listen(addr string) (net.PacketConn, error) {
	conn, err := net.ListenPacket("udp", addr)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s: %w; give another address, such as :7778, or :0 for any free port", addr, failure.Err)
	}
	return conn, err
}

func firstWorld(ctx context.Context, game world.Game, opts Options) (*world.World, proto.State, error) {
	if opts.Resume == "" {
		w, err := world.New(ctx, game, world.Options{Seed: opts.Seed, Limits: opts.Limits})
		return w, proto.State{}, err
	}
	file, err := record.Open(opts.Resume, opts.Limits)
	if err != nil {
		return nil, proto.State{}, err
	}
	defer file.Close()
	if game, err = file.Game(opts.games(game)); err != nil {
		return nil, proto.State{}, err
	}
	end, err := file.End(ctx, game)
	if err != nil {
		return nil, proto.State{}, fmt.Errorf("cannot resume: %w", err)
	}
	defer end.Close()
	// A replay's limits are looser than a host's.
	w, err := world.Restore(ctx, game, end.World.Snapshot(), world.Options{Limits: opts.Limits})
	return w, end.State, err
}

func (s *Session) hostConfig(game world.Game, id transport.Identity) (replication.HostConfig, error) {
	o := s.opts
	cfg := replication.HostConfig{
		Config: s.config(), Key: id.Key(), Secret: id.Secret(), Epoch: rand.Uint64() | 1, Open: o.Open,
		MaxPlayers: min(cmp.Or(o.MaxPlayers, game.MaxPlayers, defaultMaxPlayers), replication.MaxPlayers),
		Wait:       max(o.Wait, 0), Paused: o.Paused || o.Resume != "", Speed: cmp.Or(o.Speed, 1), LastTick: o.Ticks, Policy: replication.Policy(o.Control),
	}
	if o.Conn != nil {
		cfg.HistoryBytes = cmp.Or(o.HistoryBytes, defaultHistoryBytes)
		if o.Wait == 0 && o.Resume == "" {
			cfg.Wait = min(game.MinPlayers, cfg.MaxPlayers)
		}
	}
	if cfg.Wait > cfg.MaxPlayers {
		return cfg, fmt.Errorf("cannot wait for %d players when at most %d may join", cfg.Wait, cfg.MaxPlayers)
	}
	return cfg, nil
}

// Invite is what others pass to [Join]; empty unless this peer hosts and listens.
// Whoever has it can get in.
func (s *Session) Invite() string { return s.invite }

// Kick drops a player or spectator and keeps its key out. Only a host can.
func (s *Session) Kick(ctx context.Context, name string) error {
	if s.sequencer == nil {
		return errors.New("only the host can kick")
	}
	return s.call(ctx, func(now time.Time) error { return s.sequencer.Kick(name, now) })
}
