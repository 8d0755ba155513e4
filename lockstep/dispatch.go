package lockstep

import (
	"fmt"
	"sync"

	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	// maxQueuedEvents bounds what waits for an OnEvent that does not keep up.
	maxQueuedEvents = 1 << 16
	// maxOpenInquiries bounds the pairs of worlds that wait to be compared, and maxDumps the files of one session.
	maxOpenInquiries = 8
	maxDumps         = 32
)

// queuedEvent is an event, or an inquiry that yields one.
type queuedEvent struct {
	event   event.Event
	inquiry *inquiry
}

// dispatcher delivers events on its own goroutine, so that a slow reader delays no tick.
type dispatcher struct {
	deliver func(event.Event)
	done    chan struct{}
	dumps   int

	mu        sync.Mutex
	more      sync.Cond
	queue     []queuedEvent
	dropped   int
	inquiries int
	closed    bool
}

func newDispatcher(deliver func(event.Event)) *dispatcher {
	if deliver == nil {
		deliver = func(event.Event) {}
	}
	d := &dispatcher{deliver: deliver, done: make(chan struct{})}
	d.more.L = &d.mu
	go d.run()
	return d
}

func (d *dispatcher) push(events ...queuedEvent) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, q := range events {
		if _, last := q.event.(event.Ended); len(d.queue) >= maxQueuedEvents && !last {
			d.dropped++
			continue
		}
		if d.dropped > 0 {
			lost := event.Error{Message: fmt.Sprintf("%d events were lost, because nothing was reading them", d.dropped)}
			d.queue, d.dropped = append(d.queue, queuedEvent{event: lost}), 0
		}
		if q.inquiry != nil {
			d.inquiries++
			if d.inquiries > maxOpenInquiries {
				q.inquiry.Host.Snapshot, q.inquiry.Peer = nil, nil
			}
		}
		d.queue = append(d.queue, q)
	}
	d.more.Signal()
}

func (d *dispatcher) next() (q queuedEvent, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.queue) == 0 {
		if d.closed {
			return q, false
		}
		d.more.Wait()
	}
	q, d.queue[0] = d.queue[0], queuedEvent{}
	d.queue = d.queue[1:]
	if q.inquiry != nil {
		d.inquiries--
	}
	return q, true
}

func (d *dispatcher) run() {
	defer close(d.done)
	for q, ok := d.next(); ok; q, ok = d.next() {
		if q.inquiry != nil {
			d.dumps++
			q.event = q.inquiry.report(d.dumps <= maxDumps)
		}
		d.deliver(q.event)
	}
}

// close waits until every event is delivered.
func (d *dispatcher) close() {
	d.mu.Lock()
	d.closed = true
	d.more.Signal()
	d.mu.Unlock()
	<-d.done
}
