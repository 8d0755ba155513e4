package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Host starts a session, in which it plays unless it spectates. Others can join
// if Options.Listen is set. The context bounds only the start: end the session
// with [Session.Close].
func Host(ctx context.Context, game world.Game, opts Options) (*Session, error) {
	s, err := openSession(opts, true, nil)
	if err != nil {
		return nil, err
	}
	if err := s.host(ctx, game); err != nil {
		s.release()
		return nil, err
	}
	if opts.LAN {
		s.announce()
	}
	go s.run()
	return s, nil
}

func (s *Session) host(ctx context.Context, game world.Game) (err error) {
	if err := s.opts.checkWays(); err != nil {
		return err
	}
	if s.opts.Conn == nil && s.opts.Listen != "" {
		s.opts.Conn, err = s.listenAsBefore(s.opts.Listen)
		if err != nil {
			return err
		}
	}
	kept, err := s.keptRecordings()
	if err != nil {
		return err
	}
	r, err := s.firstReplica(ctx, game, kept)
	if err != nil {
		return err
	}
	cfg, err := s.opts.hostConfig(r.World.Game())
	if len(kept) > 0 {
		goOnAsBefore(&cfg, r.State.Clock, s.opts.Wait)
		s.keepSuccession(&cfg, r.State.Succession.Voters)
	}
	if err == nil && s.opts.Conn != nil {
		err = s.openWays(ctx)
	}
	if err == nil {
		err = s.node.Host(cfg, r, time.Now())
	}
	if err != nil {
		r.Close()
		return err
	}
	s.hosting.Store(true)
	if err := s.recordStart(ctx, r.World.Game().Name); err != nil {
		return err
	}
	if s.opts.Conn != nil {
		s.openEndpoint()
		if err := s.listenForPeers(); err != nil {
			return err
		}
		s.issueFirstInvite()
	}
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

func (o Options) hostConfig(game world.Game) (replication.HostConfig, error) {
	cfg := replication.HostConfig{
		Succession:     o.Succession,
		Listed:         o.LAN,
		Epoch:          randomID(),
		Open:           o.Open,
		OpenToLAN:      o.OpenToLAN,
		MaxPlayers:     min(cmp.Or(o.MaxPlayers, game.MaxPlayers, defaultMaxPlayers), proto.MaxPlayers),
		Wait:           max(o.Wait, 0),
		Paused:         o.Paused || o.Resume != "",
		PauseWhenEmpty: o.PauseWhenEmpty,
		Fair:           o.Fair,
		Keyless:        o.KeyFile == "",
		Speed:          cmp.Or(o.Speed, 1),
		LastTick:       o.Ticks,
		Policy:         replication.Policy(o.controlFor(game)),
	}
	if o.Conn != nil && o.Wait == 0 && o.Resume == "" {
		cfg.Wait = min(game.MinPlayers, cfg.MaxPlayers)
	}
	if cfg.Wait > cfg.MaxPlayers {
		return cfg, fmt.Errorf("cannot wait for %d players when at most %d may join", cfg.Wait, cfg.MaxPlayers)
	}
	return cfg, nil
}
