// Package printer writes the output of the commands: events, in words or as JSON.
package printer

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
)

// hurriedFlush is how long the last lines may wait for their reader, once the program has been told to end.
const hurriedFlush = time.Second

// Printer writes events. Its methods are safe for concurrent use, and only Flush waits for a reader that has stalled.
type Printer struct {
	// Quiet leaves the applied events out of the words, since a bot or a window causes a stream of them.
	Quiet bool

	program string
	json    bool
	// The two are one queue if both streams lead to one place, which keeps their lines in order.
	output, errors *queue
	hurry          chan struct{}
	hurryOnce      sync.Once

	mu sync.Mutex
	// ended is held back in JSON, so that it is the last line even after an error.
	ended    *event.Ended
	finished bool
}

// New makes a printer. The program's name goes before a fatal error.
func New(program string, asJSON bool) *Printer {
	p := &Printer{program: program, json: asJSON, hurry: make(chan struct{})}
	p.output = newQueue(p.hurry, func(count int) text {
		if asJSON {
			return text{to: os.Stdout, lines: encode(event.Error{Message: describeLoss(count)})}
		}
		return words(os.Stdout, "error: "+describeLoss(count))
	})
	p.errors = p.output
	if !sameFile(os.Stdout, os.Stderr) {
		p.errors = newQueue(p.hurry, func(count int) text { return words(os.Stderr, "error: "+describeLoss(count)) })
	}
	return p
}

func describeLoss(count int) string {
	return fmt.Sprintf("%d events were lost, because nothing was reading them", count)
}

func sameFile(a, b *os.File) bool {
	aInfo, aErr := a.Stat()
	bInfo, bErr := b.Stat()
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// Emit prints an event.
func (p *Printer) Emit(e event.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ended, isEnded := e.(event.Ended)
	_, isError := e.(event.Error)
	_, isApplied := e.(event.Applied)
	switch {
	case p.finished:
	case p.json && isEnded:
		p.ended = &ended
	case p.json:
		p.output.add(text{to: os.Stdout, lines: encode(e)})
	case isEnded:
		p.output.addLast(words(os.Stdout, describe(e)...))
	case isError:
		p.errors.add(words(os.Stderr, describe(e)...))
	case !isApplied || !p.Quiet:
		p.output.add(words(os.Stdout, describe(e)...))
	}
}

// Table prints text that is not an event, in columns. With JSON it goes to standard error.
func (p *Printer) Table(rows [][]string) {
	lines := align(rows)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.json {
		p.errors.add(words(os.Stderr, lines...))
	} else {
		p.output.add(words(os.Stdout, lines...))
	}
}

// EndSession prints the error of a session, if any, and its last event, in a program that goes on.
func (p *Printer) EndSession(err error) {
	if err != nil {
		p.Emit(event.Error{Message: err.Error()})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended != nil && !p.finished {
		p.output.add(text{to: os.Stdout, lines: encode(*p.ended)})
		p.ended = nil
	}
}

// Finish prints the error that ended the program, if any, and the last event. It lets nothing follow them.
func (p *Printer) Finish(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished {
		return
	}
	p.finished = true
	if err != nil {
		p.errors.addLast(words(os.Stderr, p.program+": "+err.Error()))
		if p.json {
			p.output.addLast(text{to: os.Stdout, lines: encode(event.Error{Message: err.Error()})})
		}
	}
	if p.ended != nil {
		p.output.addLast(text{to: os.Stdout, lines: encode(*p.ended)})
	}
}

// Hurry says that the program has been told to end, so that no reader may hold it up for long.
func (p *Printer) Hurry() { p.hurryOnce.Do(func() { close(p.hurry) }) }

// Flush waits until all is written: for as long as a reader such as a pager takes or, after Hurry, for a moment.
func (p *Printer) Flush() {
	p.output.flush(p.hurry)
	p.errors.flush(p.hurry)
	giveUp := make(chan struct{})
	timer := time.AfterFunc(hurriedFlush, func() { close(giveUp) })
	defer timer.Stop()
	p.output.flush(giveUp)
	p.errors.flush(giveUp)
}

// words makes all output but JSON. It keeps control characters from reaching the terminal.
func words(to io.Writer, lines ...string) text {
	t := text{to: to}
	for _, line := range lines {
		t.lines = append(t.lines, safetext.Text(line)+"\n"...)
	}
	return t
}
