package harness

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Event is a line of a command's JSON output. Its numbers are json.Number, so they print as they were written.
type Event map[string]any

// Has compares fields by their printed values, as in "event=paused tick=60".
func (e Event) Has(fields string) bool {
	for field := range strings.FieldsSeq(fields) {
		name, value, _ := strings.Cut(field, "=")
		if fmt.Sprint(e[name]) != value {
			return false
		}
	}
	return true
}

// Int returns a field that must be a number.
func (e Event) Int(name string) int64 {
	n, _ := e[name].(json.Number).Int64()
	return n
}

// Text returns a field that must be a string.
func (e Event) Text(name string) string { return e[name].(string) }
