// Package console is the commands that a host or a client reads on standard input.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command/printer"
)

const maxLineBytes = 1 << 20

// Console runs commands on a session.
type Console struct {
	Session *lockstep.Session
	Out     *printer.Printer
	// Debug allows the corrupt command.
	Debug bool
	// Reload is what the reload command does. The path may be empty.
	Reload func(ctx context.Context, path string) error
	// Quit is what the quit command does.
	Quit func()

	// busy is held while a command runs.
	busy sync.Mutex
}

// Run reads one command a line, until the input or the context ends. The end of the input does not end the session.
func (c *Console) Run(ctx context.Context, input io.Reader) {
	readLines(ctx, input, c.Out, func(line string) { c.runLine(ctx, line) })
}

// RunInTurn is Run for a program that has one session after another. Each line goes to the console that is current,
// which is nil between sessions. Then only quit works.
func RunInTurn(ctx context.Context, input io.Reader, out *printer.Printer, current func() *Console, quit func()) {
	readLines(ctx, input, out, func(line string) {
		word, _ := nextWord(line)
		switch c := current(); {
		case c != nil:
			c.runLine(ctx, line)
		case strings.EqualFold(word, "quit"):
			quit()
		case word != "":
			out.Emit(event.Error{Message: `no session is running: host or join one in the window, or type "quit"`})
		}
	})
}

func readLines(ctx context.Context, input io.Reader, out *printer.Printer, run func(line string)) {
	lines := bufio.NewReaderSize(input, maxLineBytes)
	for {
		line, tooLong, err := lines.ReadLine()
		if err != nil || ctx.Err() != nil {
			return
		}
		if tooLong {
			out.Emit(event.Error{Message: fmt.Sprintf("a line may have at most %d bytes", maxLineBytes)})
		} else {
			run(strings.TrimPrefix(string(line), "\ufeff"))
		}
		for tooLong { // skip the rest of the line
			_, tooLong, _ = lines.ReadLine()
		}
	}
}

func (c *Console) runLine(ctx context.Context, line string) {
	c.busy.Lock()
	defer c.busy.Unlock()
	if err := c.execute(ctx, line); err != nil {
		c.Out.Emit(event.Error{Message: err.Error()})
	}
}

// WhenIdle calls do while no command runs, so that the process does not exit in the middle of a save.
func (c *Console) WhenIdle(do func()) {
	c.busy.Lock()
	defer c.busy.Unlock()
	do()
}

func (c *Console) execute(ctx context.Context, line string) error {
	word, args := nextWord(line)
	if word == "" {
		return nil
	}
	for _, known := range c.commands() {
		if name, _ := nextWord(known.usage); strings.EqualFold(name, word) {
			err := known.run(ctx, args)
			if errors.Is(err, errArguments) {
				return fmt.Errorf("cannot read %.80q: write %s", line, known.usage)
			}
			return err
		}
	}
	return fmt.Errorf("unknown command %.40q: \"help\" lists them", word)
}

// nextWord splits off one word and the space after it.
func nextWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimLeftFunc(text[i:], unicode.IsSpace)
	}
	return text, ""
}
