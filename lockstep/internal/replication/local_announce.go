package replication

// What a peer tells its user of the log.

import (
	"fmt"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

const (
	// lostMajority is who has paused a host that hears too few of its voters, and backedBy who resumes it.
	lostMajority, backedBy = "a lost majority", "a majority"
	noMajority             = `the host has paused, since it hears too few of its players, and those may have chosen another host; ` +
		`it goes on when they are back, and "resume" goes on without them`
)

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
		l.announceClock(e)
	case *proto.Announcement:
		l.emit(event.HostChanged{Tick: e.Tick, Name: e.Name})
	}
}

func (l *local) announceClock(e *proto.SetClock) {
	switch e.Cause {
	case proto.Fault:
		l.emit(event.Error{Message: e.Clock.Failure})
		l.announcePause()
	case proto.Pause:
		l.announcePause()
	case proto.Resume:
		if !e.Clock.NoMajority {
			l.emit(event.Resumed{Tick: l.State.Tick, By: e.By})
		}
	case proto.Speed:
		l.emit(event.Speed{Tick: l.State.Tick, By: e.By, Speed: e.Clock.Speed})
	case proto.Majority:
		if e.Clock.NoMajority {
			l.notice(noMajority)
		}
		if l.State.Paused() {
			l.announcePause()
		} else if e.By != "" {
			l.emit(event.Resumed{Tick: l.State.Tick, By: e.By})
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
		l.emit(event.Paused{Tick: state.Tick, Hash: event.Hash(state.Hash), By: pausedBy(state.Clock)})
	}
}

func pausedBy(clock proto.Clock) string {
	if clock.NoMajority {
		return lostMajority
	}
	return clock.PausedBy
}

// announceReload tells of the game that the replica now has.
func (l *local) announceReload() {
	version, _ := l.World.Game().VersionNumber()
	l.emit(event.Reloaded{Tick: l.State.Tick, Hash: event.Hash(l.State.Hash), Version: version})
}
