package printer

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"unicode"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/netcheck"
)

// encode makes an event's line of JSON, with its kind as the first field and every control character escaped.
func encode(e event.Event) []byte {
	var fields bytes.Buffer
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(withJSONValues(e)); err != nil {
		return encode(event.Error{Message: fmt.Sprintf("a %s event could not be printed: %v", e.Kind(), err)})
	}
	line := fmt.Appendf(nil, `{"event":%q,`, e.Kind())
	for _, r := range fields.String()[len("{"):] {
		if r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = append(line, string(r)...)
		}
	}
	return line
}

// withJSONValues gives SQL values forms in which JSON keeps their types, and makes nil lists empty.
func withJSONValues(e event.Event) event.Event {
	switch e := e.(type) {
	case Rows:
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
	case netcheck.LoadReport:
		e.Difference = jsonDifference(e.Difference)
		return e
	case netcheck.NetReport:
		e.Difference = jsonDifference(e.Difference)
		return e
	}
	return e
}

func jsonDifference(d event.Difference) event.Difference {
	d.Tables = append([]string{}, d.Tables...)
	d.Diffs = append([]event.Diff{}, d.Diffs...)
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
