package agones

import (
	"errors"
	"fmt"
	"sync"

	"github.com/tickbase/tickbase/lockstep/event"
)

var errHung = errors.New("the simulation has hung, so this server sends no health")

// duty is something that an agent does again and again.
type duty int

const (
	pinging duty = iota
	watching
	polling
	offering
	counting
)

// troubles tells of a failure when it begins, and not on each try. All the duties that get no answer count as one failure.
type troubles struct {
	emit func(event.Event)
	addr string

	mu      sync.Mutex
	failing map[duty]error
	// heard means that the sidecar has answered before. Until then it is only late, which is usual.
	heard bool
}

// note takes the outcome of one try.
func (t *troubles) note(name duty, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before, wasSilent := t.failing[name], t.silent()
	if t.failing == nil {
		t.failing = map[duty]error{}
	}
	t.failing[name] = err
	t.heard = t.heard || err == nil && name == polling
	switch silent := t.silent(); {
	case silent && !wasSilent && !t.heard:
		t.emit(event.Notice{Message: fmt.Sprintf("waiting for Agones's sidecar at %s; the session runs meanwhile", t.addr)})
	case silent && !wasSilent:
		t.emit(event.Error{Message: fmt.Sprintf("Agones: %v; the session runs on, and the host keeps trying", err)})
	case wasSilent && !silent:
		t.emit(event.Notice{Message: "Agones's sidecar answers"})
	}
	if isNews := err != nil && (before == nil || before.Error() != err.Error()); isNews && !errors.Is(err, errNoAnswer) {
		t.emit(event.Error{Message: fmt.Sprintf("Agones: %v", err)})
	}
}

func (t *troubles) silent() bool {
	for _, err := range t.failing {
		if errors.Is(err, errNoAnswer) {
			return true
		}
	}
	return false
}
