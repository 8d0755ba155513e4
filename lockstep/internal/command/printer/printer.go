// Package printer writes the output of the commands: events, in words or as JSON.
package printer

import (
	"io"
	"os"
	"strings"
	"sync"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
)

// Printer writes events. Its methods are safe for concurrent use.
type Printer struct {
	// Quiet leaves the applied events out of the words, since a bot or a window causes a stream of them.
	Quiet bool

	program string
	json    bool

	mu sync.Mutex
	// ended is held back in JSON, so that it is the last line even after an error.
	ended    *event.Ended
	finished bool
}

// New makes a printer. The program's name goes before a fatal error.
func New(program string, asJSON bool) *Printer {
	return &Printer{program: program, json: asJSON}
}

// Emit prints an event.
func (p *Printer) Emit(e event.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ended, ok := e.(event.Ended); ok && p.json {
		p.ended = &ended
	} else if !p.finished {
		p.write(e)
	}
}

func (p *Printer) write(e event.Event) {
	_, isApplied := e.(event.Applied)
	failure, isError := e.(event.Error)
	switch {
	case p.json:
		_, _ = os.Stdout.Write(encode(e))
	case isError:
		writeLines(os.Stderr, "error: "+failure.Message)
	case !isApplied || !p.Quiet:
		writeLines(os.Stdout, describe(e)...)
	}
}

// Table prints text that is not an event, in columns. With JSON it goes to standard error.
func (p *Printer) Table(rows [][]string) {
	lines := align(rows)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.json {
		writeLines(os.Stderr, lines...)
	} else {
		writeLines(os.Stdout, lines...)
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
		writeLines(os.Stderr, p.program+": "+err.Error())
		if p.json {
			p.write(event.Error{Message: err.Error()})
		}
	}
	if p.ended != nil {
		p.write(*p.ended)
	}
}

// writeLines writes all output but JSON. It keeps control characters from reaching the terminal.
func writeLines(to io.Writer, lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(safetext.Text(line) + "\n")
	}
	_, _ = io.WriteString(to, text.String())
}
