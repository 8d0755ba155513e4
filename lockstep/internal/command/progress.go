package command

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
)

// progressBar is drawn on a terminal, once the work has proved to be long.
type progressBar struct {
	bar *progressbar.ProgressBar
}

// start returns the function to tell how far the work is. Without a terminal that does nothing.
func (p *progressBar) start(label string) func(done, total int64) {
	p.clear()
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func(int64, int64) {}
	}
	const firstAfter, redrawEvery = 300 * time.Millisecond, 50 * time.Millisecond
	next := time.Now().Add(firstAfter)
	return func(done, total int64) {
		if time.Now().Before(next) || total <= 0 {
			return
		}
		next = time.Now().Add(redrawEvery)
		if shell.InBackground(os.Stderr) {
			p.bar = nil // the line is the prompt's now, and not ours to draw on or to clear
			return
		}
		if p.bar == nil {
			p.bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label), progressbar.OptionClearOnFinish())
		}
		_ = p.bar.Set64(min(done, total))
	}
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
