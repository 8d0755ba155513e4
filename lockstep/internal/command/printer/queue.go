package printer

import (
	"io"
	"slices"
	"sync"
	"time"
)

const (
	// maxQueuedBytes bounds the text that waits for a reader. The last text to get in may be of any size.
	maxQueuedBytes = 16 << 20
	// stalledAfter is how long a reader may take over one piece before nobody waits for room any more.
	stalledAfter = 2 * time.Second
	pieceBytes   = 16 << 10
)

// text is whole lines, and where they go.
type text struct {
	to    io.Writer
	lines []byte
}

// queue writes on a goroutine of its own, because a write to a full pipe or a stopped terminal cannot be cancelled.
// A reader that is only slow loses nothing. One that has stalled loses what does not fit, and is told how much.
type queue struct {
	// describeLoss words the number of texts that did not fit.
	describeLoss func(count int) text
	// hurry is closed once nobody may wait for room.
	hurry <-chan struct{}
	// moved has a value after a piece was written.
	moved chan struct{}

	mu      sync.Mutex
	waiting []text
	bytes   int
	lost    int
	movedAt time.Time
	// emptied is closed when the writing goroutine ends, and nil while there is none.
	emptied chan struct{}
}

func newQueue(hurry <-chan struct{}, describeLoss func(count int) text) *queue {
	return &queue{describeLoss: describeLoss, hurry: hurry, moved: make(chan struct{}, 1)}
}

// add queues a text, or counts it as lost.
func (q *queue) add(t text) {
	q.awaitRoom()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes >= maxQueuedBytes {
		q.lost++
		return
	}
	q.tellLoss()
	q.push(t)
}

// addLast queues one of a program's last lines, for which there is always room.
func (q *queue) addLast(t text) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.tellLoss()
	q.push(t)
}

func (q *queue) awaitRoom() {
	for {
		q.mu.Lock()
		hasRoom, patience := q.bytes < maxQueuedBytes, stalledAfter-time.Since(q.movedAt)
		q.mu.Unlock()
		if hasRoom || patience <= 0 {
			return
		}
		select {
		case <-q.moved:
		case <-time.After(patience):
		case <-q.hurry:
			return
		}
	}
}

func (q *queue) tellLoss() {
	if q.lost > 0 {
		q.push(q.describeLoss(q.lost))
		q.lost = 0
	}
}

func (q *queue) push(t text) {
	q.waiting = append(q.waiting, t)
	q.bytes += len(t.lines)
	if q.emptied == nil {
		q.emptied, q.movedAt = make(chan struct{}), time.Now()
		go q.writeAll()
	}
}

func (q *queue) writeAll() {
	for t, ok := q.next(); ok; t, ok = q.next() {
		for piece := range slices.Chunk(t.lines, pieceBytes) {
			_, _ = t.to.Write(piece) // a closed pipe or terminal is no reason to end a game
			q.wrote(len(piece))
		}
	}
}

func (q *queue) next() (t text, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.tellLoss()
	}
	if len(q.waiting) == 0 {
		close(q.emptied)
		q.emptied = nil
		return text{}, false
	}
	t, q.waiting[0] = q.waiting[0], text{}
	q.waiting = q.waiting[1:]
	return t, true
}

func (q *queue) wrote(bytes int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes -= bytes
	q.movedAt = time.Now()
	select {
	case q.moved <- struct{}{}:
	default:
	}
}

// flush waits until all is written, or until giveUp is closed.
func (q *queue) flush(giveUp <-chan struct{}) {
	q.mu.Lock()
	emptied := q.emptied
	q.mu.Unlock()
	if emptied != nil {
		select {
		case <-emptied:
		case <-giveUp:
		}
	}
}
