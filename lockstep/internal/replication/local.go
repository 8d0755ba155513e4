package replication

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/journal"
	"github.com/tickbase/tickbase/lockstep/internal/replication/outbox"
	"github.com/tickbase/tickbase/proto"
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
	before epochBefore
	outbox outbox.Outbox
	costs  costMeter

	journal  journal.Journal
	sworn    allegiance
	election election
	// whereabouts are where this peer thinks that others can find it.
	whereabouts proto.Addresses

	output, drained []Output
	done            bool
	err             error
}

// epochBefore is where the outbox's numbering last changed its epoch.
type epochBefore struct {
	// epoch is the one that it left. If this peer is a restarted host, that is unknown, and ownEpoch is the one that it began.
	epoch, ownEpoch uint64
	mark            int64
}

// switchTo goes on from another replica.
func (l *local) switchTo(r *replica.Replica, now time.Time) {
	first := l.Replica == nil
	reloaded, skipped, hostChanged := false, !first, false
	var undone int64
	if !first {
		next := &r.State.Succession
		hostChanged = next.Announced != l.State.Succession.Announced && next.Announced.Run == next.Host.Run
		undone = firstUndone(&l.State, &r.State)
		sameLog := r.State.Epoch == l.State.Epoch
		reloaded = sameLog && r.State.Reloads != l.State.Reloads || !gamelookup.Same(r.World.Game(), l.World.Game())
		skipped = !reloaded || !sameLog || r.State.Index > l.State.Index+1 // the one entry may be the upgrade
		l.Close()
	}
	l.Replica = r
	l.tellReplicaChanged(undone)
	l.sworn.learn(&r.State.Succession)
	l.findOwnSeat()
	l.settleSkipped(now)

	state := &r.State
	if first {
		l.emit(event.Ready{Tick: state.Tick, Hash: event.Hash(state.Hash), Player: l.player})
	}
	if skipped {
		l.emit(event.Resynced{Tick: state.Tick, Hash: event.Hash(state.Hash)})
	}
	if hostChanged {
		l.announce(&state.Succession.Announced)
	}
	if reloaded {
		l.announceReload()
	}
	if first && state.Clock.Failure != "" {
		l.emit(event.Error{Message: state.Clock.Failure})
	}
	if state.Clock.NoMajority && l.sworn.outlivesHost() { // a host that restarts has other news
		l.notice(noMajority)
	}
	l.announcePause()
}

// firstUndone is the first tick of one log that another of its session has left out; 0 if there is none.
func firstUndone(old, next *proto.State) int64 {
	if session := old.Succession.Charter.Session; session == 0 || session != next.Succession.Charter.Session {
		return 0
	}
	last, _ := old.EndOf(old.Succession.Term)
	for _, ours := range slices.Backward(append(slices.Clip(old.Succession.Past), last)) {
		theirs, shared := next.EndOf(ours.Term)
		if parted := min(ours.Tick, theirs.Tick); shared && parted < old.Tick {
			return parted + 1
		} else if shared {
			break
		}
	}
	return 0
}

func (l *local) tellReplicaChanged(undone int64) {
	changed := ReplicaChanged{Undone: undone}
	if l.cfg.Checkpoints {
		changed.Checkpoint = new(l.Checkpoint())
	}
	l.output = append(l.output, changed)
}

// apply has the replica follow an entry, and tells what came of it. The error is [replica.Replica.Apply]'s.
func (l *local) apply(ctx context.Context, entry proto.Entry, authority replica.Authority, now time.Time) error {
	l.settleBefore(entry, now)
	index := l.State.Index
	err := l.Apply(ctx, entry, authority)
	if l.State.Index == index {
		return err
	}
	l.output = append(l.output, Applied{Entry: entry, Index: index, Tick: l.State.Tick})
	if authority == replica.Decide || l.sworn.outlivesHost() {
		l.journal.Add(entry)
	}
	switch entry.(type) {
	case *proto.Tick:
		l.settleRun(now)
	case *proto.Accession, *proto.Lineup, *proto.Enrolment:
		l.sworn.learn(&l.State.Succession)
	case *proto.Move:
		l.findOwnSeat()
	}
	l.announce(entry)
	return err
}

func (l *local) emit(e event.Event) { l.output = append(l.output, Told{e}) }

func (l *local) notice(format string, args ...any) {
	l.emit(event.Notice{Message: fmt.Sprintf(format, args...)})
}

func (l *local) isCrowd(peers int) bool { return peers > cmp.Or(l.cfg.CrowdAbove, crowdAbove) }

// fastForward reports whether ticks are running above 1x.
func (l *local) fastForward() bool {
	return l.Replica != nil && l.State.Clock.Speed > 1 && !l.State.Paused()
}
