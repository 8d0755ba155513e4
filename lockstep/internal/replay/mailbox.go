package replay

import (
	"sync"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
)

// maxGestures bounds the inputs that wait for the game's UI.
const maxGestures = 4096

// orders are what the user wants. A new order replaces an older one, so dragging along the timeline queues nothing.
type orders struct {
	paused bool
	speed  float64
	// target is where to go, while seeking.
	seeking bool
	target  int64
}

func (o *orders) seek(target int64) {
	o.seeking = true
	o.target = target
}

// mailbox carries orders to the goroutine that plays, and its status back. It is safe for concurrent use.
type mailbox struct {
	// views are run between two ticks.
	views    chan func()
	gestures chan present.Gesture
	wake     chan struct{}

	mu     sync.Mutex
	orders orders
	status event.Status
	game   world.Game
}

func newMailbox() *mailbox {
	return &mailbox{
		views: make(chan func()), gestures: make(chan present.Gesture, maxGestures), wake: make(chan struct{}, 1), orders: orders{speed: 1},
	}
}

func (m *mailbox) wakePlayback() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// order changes the orders. The change is given the position, so that quick steps add up.
func (m *mailbox) order(change func(o *orders, position int64)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.orders, m.positionLocked())
	m.wakePlayback()
}

func (m *mailbox) readOrders() orders {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.orders
}

// position is the tick that is shown, or the one that is being sought.
func (m *mailbox) position() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.positionLocked()
}

func (m *mailbox) positionLocked() int64 {
	if m.orders.seeking {
		return m.orders.target
	}
	return m.status.Tick
}

func (m *mailbox) setStatus(status event.Status, game world.Game) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status, m.game = status, game
}

func (m *mailbox) readGame() world.Game {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.game
}

// readStatus takes the pause and the speed from the orders.
func (m *mailbox) readStatus() event.Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	status := m.status
	status.Paused = m.orders.paused
	status.Speed = m.orders.speed
	return status
}
