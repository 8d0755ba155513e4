package lan

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	// maxListed bounds the list. Those who are on it keep their places.
	maxListed = 64
	// forgetAfter lets a host miss three questions, since Wi-Fi loses much multicast.
	forgetAfter = 4*askEvery + askEvery/2
)

// list holds the sessions that have answered of late. It is safe for concurrent use.
type list struct {
	mu         sync.Mutex
	byInstance map[string]answer
}

type answer struct {
	found event.Found
	at    time.Time
}

func (l *list) add(instance string, found event.Found) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known, isKnown := l.byInstance[instance]
	switch {
	case isKnown && known.found.Addr != found.Addr:
		return // a host on two networks is listed once, and its address holds still
	case l.byInstance == nil:
		l.byInstance = map[string]answer{}
	}
	// A host that was restarted has a new instance at its old address.
	maps.DeleteFunc(l.byInstance, func(_ string, old answer) bool { return old.found.Addr == found.Addr })
	if len(l.byInstance) < maxListed {
		l.byInstance[instance] = answer{found: found, at: time.Now()}
	}
}

// current forgets the sessions that have fallen silent, and returns the others in order.
func (l *list) current() []event.Found {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.byInstance, func(_ string, old answer) bool { return time.Since(old.at) > forgetAfter })
	var sessions []event.Found
	for _, answer := range l.byInstance {
		sessions = append(sessions, answer.found)
	}
	slices.SortFunc(sessions, func(a, b event.Found) int {
		return cmp.Or(cmp.Compare(a.Game, b.Game), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Addr, b.Addr))
	})
	return sessions
}
