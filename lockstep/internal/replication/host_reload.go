package replication

// How a host changes the game of a running session.

import (
	"context"
	"errors"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// ErrGoGame is a reload from or to a game that cannot be sent to peers.
var ErrGoGame = errors.New("a game with rules in Go cannot be reloaded: raise its Version, and resume a save with it")

// Reload puts the session under another game. After an error nothing has changed.
func (n *Node) Reload(ctx context.Context, game world.Game) error {
	s, hosting := n.role.(*sequencer)
	if !hosting {
		return ErrNotHost
	}
	offer := gamelookup.Describe(game)
	switch {
	case s.ending():
		return errors.New("the session is ending")
	case offer.Source == "" || s.offer.Source == "":
		return ErrGoGame
	case offer.Identity == s.offer.Identity:
		return s.reloadSameRules(ctx, game)
	}
	return s.upgrade(ctx, game)
}

// reloadSameRules needs no snapshot, unless the assets differ: each peer changes its game where the log says.
func (s *sequencer) reloadSameRules(ctx context.Context, game world.Game) error {
	trial, err := world.New(ctx, game, world.Options{Limits: s.limits})
	if err != nil {
		return err
	}
	defer trial.Close()
	warnings, err := s.World.SetGame(trial.Game()) // which has read its assets
	if err != nil {
		return err
	}
	before, now := s.offer, s.cfg.Clock()
	s.offer = gamelookup.Describe(s.World.Game())
	if s.offer.Assets == before.Assets {
		s.log(&proto.Reload{File: s.offer.File, Source: s.offer.Source}, now)
	} else {
		s.log(&proto.Upgrade{Hash: s.World.Hash()}, now)
		s.tellReplicaChanged(0)
		s.announceReload()
		s.sendEveryoneASnapshot(now)
	}
	s.warn(append(trial.Lint(), warnings...))
	return nil
}

func (s *sequencer) warn(warnings []string) {
	for _, warning := range warnings {
		s.notice("warning: %s", warning)
	}
}

func (s *sequencer) upgrade(ctx context.Context, game world.Game) error {
	upgraded, warnings, err := s.World.Upgrade(ctx, game, s.Inputs()...)
	if err != nil {
		return err
	}
	now := s.cfg.Clock()
	s.log(&proto.Upgrade{Hash: upgraded.Hash()}, now)
	s.offer = gamelookup.Describe(upgraded.Game())
	s.digest = digestOf(s.offer.Identity)
	s.keepHistory(upgraded)
	s.switchTo(&replica.Replica{World: upgraded, State: s.State}, now)
	s.announcePrints()
	s.warn(warnings)
	s.sendEveryoneASnapshot(now)
	return nil
}

func (s *sequencer) sendEveryoneASnapshot(now time.Time) {
	var sent *sentWorld
	for _, p := range s.peers {
		if p.link == nil {
			continue // it gets a snapshot when it is back
		}
		if sent == nil {
			sent = s.takeSnapshot(now)
		}
		s.stream(p) // so that it can run all the ticks before
		s.send(p, sent, now)
	}
}
