package replication

import (
	"context"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

// local is the part of a node that outlives a role: the replica, the peer's own
// commands, and what it has to tell. A role borrows it.
type local struct {
	// Replica is nil until a client has its first snapshot.
	*replica.Replica
	cfg    Config
	player int
	// epoch is the one in which the outbox is numbered; 0 before the first.
	epoch  uint64
	outbox outbox
	costs  costMeter

	output, drained []Output
	done            bool
	err             error
}

// switchTo goes on from another replica.
func (l *local) switchTo(r *replica.Replica, now time.Time) {
	first := l.Replica == nil
	reloaded, skipped := false, !first
	if !first {
		sameLog := r.State.Epoch == l.State.Epoch
		reloaded = sameLog && r.State.Reloads != l.State.Reloads || !sameGame(r.World.Game(), l.World.Game())
		skipped = !reloaded || !sameLog || r.State.Index > l.State.Index+1 // the one entry may be the upgrade
		l.Close()
	}
	l.Replica = r
	l.tellReplicaChanged()
	l.findOwnSeat()
	l.settleSkipped(now)

	state := &r.State
	if first {
		l.emit(event.Ready{Tick: state.Tick, Hash: event.Hash(state.Hash), Player: l.player})
	}
	if skipped {
		l.emit(event.Resynced{Tick: state.Tick, Hash: event.Hash(state.Hash)})
	}
	if reloaded {
		l.announceReload()
	}
	if first && state.Clock.Failure != "" {
		l.emit(event.Error{Message: state.Clock.Failure})
	}
	l.announcePause()
}

func (l *local) tellReplicaChanged() {
	var changed ReplicaChanged
	if l.cfg.Checkpoints {
		changed.Checkpoint = new(l.Checkpoint())
	}
	l.output = append(l.output, changed)
}

func sameGame(a, b world.Game) bool {
	return a.Source == b.Source && a.Version == b.Version && asset.Same(a.Assets, b.Assets)
}

// apply has the replica follow an entry, and tells what came of it. The error is [replica.Replica.Apply]'s.
func (l *local) apply(ctx context.Context, entry proto.Entry, authority replica.Authority, now time.Time) error {
	l.settleBefore(entry)
	index := l.State.Index
	err := l.Apply(ctx, entry, authority)
	if l.State.Index == index {
		return err
	}
	l.output = append(l.output, Applied{Entry: entry, Index: index, Tick: l.State.Tick})
	switch entry.(type) {
	case *proto.Tick:
		l.settleRun(now)
	case *proto.Move:
		l.findOwnSeat()
	}
	l.announce(entry)
	return err
}

// announce tells of an entry that has just been applied.
func (l *local) announce(entry proto.Entry) {
	tick := l.State.Tick
	switch e := entry.(type) {
	case *proto.Tick:
		l.announcePrints()
		if l.InStep() { // else it is announced after the repair
			l.announcePause()
		}
	case *proto.Reload:
		l.announceReload()
	case *proto.Join:
		l.emit(event.Joined{Tick: tick, Player: e.Player, Name: e.Name})
	case *proto.Leave:
		l.emit(event.Left{Tick: tick, Player: e.Player, Name: l.State.Seat(e.Player).Name, Reason: e.Reason})
	case *proto.Move:
		if from := l.State.Seat(e.From); from != nil {
			l.emit(event.Left{Tick: tick, Player: e.From, Name: from.Name, Reason: fmt.Sprint("it took the seat of player ", e.To)})
		}
		l.emit(event.Joined{Tick: tick, Player: e.To, Name: e.Name})
	case *proto.SetClock:
		switch e.Cause {
		case proto.Fault:
			l.emit(event.Error{Message: e.Clock.Failure})
			l.announcePause()
		case proto.Pause:
			l.announcePause()
		case proto.Resume:
			l.emit(event.Resumed{Tick: tick, By: e.By})
		case proto.Speed:
			l.emit(event.Speed{Tick: tick, By: e.By, Speed: e.Clock.Speed})
		}
	}
}

func (l *local) announcePrints() {
	if !l.cfg.Debug {
		return
	}
	for _, line := range l.World.Prints() {
		l.emit(event.Print(line))
	}
}

func (l *local) announcePause() {
	if state := &l.State; state.Paused() {
		l.emit(event.Paused{Tick: state.Tick, Hash: event.Hash(state.Hash), By: state.Clock.PausedBy})
	}
}

func (l *local) emit(e event.Event) { l.output = append(l.output, Told{e}) }

func (l *local) notice(format string, args ...any) {
	l.emit(event.Notice{Message: fmt.Sprintf(format, args...)})
}

// fastForward reports whether ticks are running above 1x.
func (l *local) fastForward() bool {
	return l.Replica != nil && l.State.Clock.Speed > 1 && !l.State.Paused()
}

// announceReload tells of the game that the replica now has.
func (l *local) announceReload() {
	version, _ := l.World.Game().VersionNumber()
	l.emit(event.Reloaded{Tick: l.State.Tick, Hash: event.Hash(l.State.Hash), Version: version})
}
