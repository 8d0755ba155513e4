package cli

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
)

// The events that only the commands have.
type (
	rows struct {
		Tick    int64    `json:"tick"`
		Columns []string `json:"columns"`
		Rows    [][]any  `json:"rows"`
	}
	saved struct {
		Tick int64  `json:"tick"`
		File string `json:"file"`
	}
	// briefStatus is one line for people, and a whole status in JSON.
	briefStatus struct{ event.Status }
)

func (rows) Kind() string  { return "rows" }
func (saved) Kind() string { return "saved" }

func ask(v *world.View, sql string) (rows, error) {
	result, err := v.Query(sql)
	return rows{v.Tick, append([]string{}, result.Columns...), result.Values}, err
}

// printer writes events, for people or as JSON. It is safe for concurrent use.
type printer struct {
	program string
	json    bool
	// quiet keeps a bot's or a window's stream of inputs from people's eyes.
	quiet bool

	mu sync.Mutex
	// ended is held back in JSON, so that it is the last line even after an error.
	ended    *event.Ended
	finished bool
}

func newPrinter(program string, asJSON bool) *printer {
	return &printer{program: program, json: asJSON}
}

func (p *printer) emit(e event.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ended, ok := e.(event.Ended); ok && p.json {
		p.ended = &ended
	} else if !p.finished {
		p.write(e)
	}
}

func (p *printer) write(e event.Event) {
	_, isApplied := e.(event.Applied)
	failure, isError := e.(event.Error)
	switch {
	case p.json:
		_, _ = os.Stdout.Write(encode(e))
	case isError:
		writeLines(os.Stderr, "error: "+failure.Message)
	case !isApplied || !p.quiet:
		writeLines(os.Stdout, describe(e)...)
	}
}

// aside prints what is no event.
func (p *printer) aside(lines []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.json {
		writeLines(os.Stderr, lines...)
	} else {
		writeLines(os.Stdout, lines...)
	}
}

// finish prints the last lines, and lets nothing follow them.
func (p *printer) finish(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished {
		return
	}
	if p.finished = true; err != nil && !errors.Is(err, errReported) {
		if writeLines(os.Stderr, p.program+": "+err.Error()); p.json {
			p.write(event.Error{Message: err.Error()})
		}
	}
	if p.ended != nil {
		p.write(*p.ended)
	}
}

// writeLines is the only way to a terminal, so no control character gets there.
func writeLines(to io.Writer, lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(safetext.Text(line) + "\n")
	}
	_, _ = io.WriteString(to, text.String())
}

func encode(e event.Event) []byte {
	var fields bytes.Buffer
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(withJSONValues(e)); err != nil {
		return encode(event.Error{Message: fmt.Sprintf("a %s event could not be printed: %v", e.Kind(), err)})
	}
	line := fmt.Appendf(nil, `{"event":%q,`, e.Kind())
	for _, r := range fields.String()[1:] {
		if r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = append(line, string(r)...)
		}
	}
	return line
}

// withJSONValues gives SQL values a form that JSON keeps apart.
func withJSONValues(e event.Event) event.Event {
	switch e := e.(type) {
	case rows:
		e.Rows = append([][]any{}, e.Rows...)
		for i, row := range e.Rows {
			e.Rows[i] = slices.Clone(row)
			for column, value := range row {
				e.Rows[i][column] = jsonValue(value)
			}
		}
		return e
	case event.Desync:
		e.Difference = jsonDifference(e.Difference)
		return e
	case checker.Report:
		e.Difference = jsonDifference(e.Difference)
		return e
	case checker.NetReport:
		e.Difference = jsonDifference(e.Difference)
		return e
	}
	return e
}

func jsonDifference(d event.Difference) event.Difference {
	d.Tables, d.Diffs = append([]string{}, d.Tables...), append([]event.Diff{}, d.Diffs...)
	for i, cell := range d.Diffs {
		d.Diffs[i].Host, d.Diffs[i].Peer = jsonValue(cell.Host), jsonValue(cell.Peer)
	}
	return d
}

func jsonValue(value any) any {
	switch v := value.(type) {
	case []byte:
		return map[string]string{"blob": hex.EncodeToString(v)}
	case float64:
		if math.IsInf(v, 0) {
			return map[string]string{"real": fmt.Sprint(v)}
		}
		return json.Number(diff.Literal(v))
	}
	return value
}
