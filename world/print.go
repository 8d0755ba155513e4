package world

import (
	"context"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// maxPrints bounds the lines of one tick.
const maxPrints = 1000

// Printed is a line from SQL's print, or from [Ctx.Print].
type Printed struct {
	Tick int64
	// System is as in [Error].
	System string
	Text   string
}

// Prints returns the lines of the last tick, or of the setup, upgrade or [World.Exec] since. One that failed has none.
// The list is valid until the world next changes.
func (w *World) Prints() []Printed { return w.printer.lines }

// Print is SQL's print: it gives its values, with spaces between them, to checks and to peers that debug.
func (c *Ctx) Print(values ...any) {
	_ = c.Exec("SELECT print(?)", strings.TrimSuffix(fmt.Sprintln(values...), "\n")) // what can fail here fails the tick anyway
}

// printer gives each line of a transaction to the system that printed it.
type printer struct {
	lines   []Printed
	running Printed
}

func (p *printer) turnTo(conn *sqlite.Conn, system string, tick int64) {
	for _, text := range conn.TakePrints() {
		p.add(strings.ToValidUTF8(text, "\ufffd")) // a long line may be cut within a character
	}
	p.running = Printed{Tick: tick, System: system}
}

func (p *printer) add(text string) {
	p.running.Text = text
	p.lines = append(p.lines, p.running)
}

// transact runs a transaction whose prints count. Those of a trial or a view do not.
func (w *World) transact(ctx context.Context, budget store.Budget, work func() error) error {
	conn, p := w.store.Conn, &w.printer
	p.lines = p.lines[:0]
	conn.AllowPrints(maxPrints)
	defer conn.AllowPrints(0)
	if err := w.store.Transact(ctx, budget, work); err != nil {
		p.lines = p.lines[:0]
		return err
	}
	p.turnTo(conn, "", p.running.Tick)
	if dropped := -conn.PrintsLeft(); dropped > 0 {
		p.add(fmt.Sprintf("%d more lines are left out: the limit is %d a tick", dropped, maxPrints))
	}
	return nil
}
