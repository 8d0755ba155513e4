package store

// The rules that must be read from SQL's text, since SQLite's authorizer comes
// too late for them or is never told.

import (
	"fmt"
	"strings"
	"sync"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

func judgeText(st sqltext.Statement) error {
	code := sqltext.Code(st.Text)
	verb := code[0].Bare()
	if why, known := advice[verb]; known && !allowedStatements[verb] {
		return &LineError{st.Line, Refuse(strings.ToUpper(verb), why)}
	}
	if !allowedStatements[verb] {
		return &LineError{st.Line, withHint(fmt.Errorf("near %.60q: syntax error", code[0].Text))}
	}
	if verb == "create" && len(code) > 1 && (code[1].Is("temp") || code[1].Is("temporary")) {
		return &LineError{st.Line, Refuse("TEMP", noTemp)}
	}
	for i, token := range code {
		if what := wallClock(code[i:]); what != "" {
			return &LineError{st.LineAt(token.Offset), Refuse(what, sqlite.WallClock)}
		}
	}
	return nil
}

// wallClock names the use of the time or time zone with which code starts, if
// its text shows one. The date functions check their arguments again when run.
func wallClock(code []sqltext.Token) string {
	name := code[0].Bare()
	if code[0].Kind == sqltext.Word && advice[name] == sqlite.WallClock {
		return strings.ToUpper(name)
	}
	if !dateFunctions[name] || len(code) < 3 || !code[1].Is("(") {
		return ""
	}
	const maxTokens = 256 // reading on would make nested calls cost their square
	args, closed := arguments(code[1:min(len(code), maxTokens)])
	if !closed {
		return ""
	}
	firstTime := 0
	if name == "strftime" {
		firstTime = 1
	}
	if len(args) <= firstTime {
		return name + "() without a time"
	}
	for i, arg := range args[firstTime:] {
		if len(arg) != 1 || arg[0].Kind != sqltext.String {
			continue
		}
		word := arg[0].Bare()
		if word == "now" || word == "localtime" || word == "utc" || i == 0 && strings.HasPrefix(word, "subsec") {
			return name + "() with '" + word + "'"
		}
	}
	return ""
}

// arguments splits what stands between the "(" that starts code and its ")".
func arguments(code []sqltext.Token) (args [][]sqltext.Token, closed bool) {
	depth, start := 0, 1
	for i, token := range code {
		if depth == 1 && (token.Is(",") || token.Is(")")) && i > start {
			args, start = append(args, code[start:i]), i+1
		}
		if token.Is("(") {
			depth++
		} else if token.Is(")") {
			if depth--; depth == 0 {
				return args, true
			}
		}
	}
	return nil, false
}

// everyFunction lists the functions of a world's connection, allowed or not.
var everyFunction = sync.OnceValues(func() (map[string]bool, error) {
	conn, err := sqlite.Open(nil)
	if err != nil {
		return nil, err
	}
	s := &Store{Conn: conn}
	defer s.Close()
	rows, err := s.Trusted("SELECT group_concat(name, ' ') FROM pragma_function_list")
	if err != nil {
		return nil, err
	}
	return setOf(rows.Bytes()), nil
})

// judgeTables reads each table's definition: the authorizer sees neither
// defaults, nor what ALTER TABLE adds, nor what a snapshot brings.
func (sc *schema) judgeTables() error {
	functions, err := everyFunction()
	if err != nil {
		return err
	}
	for _, o := range sc.objects {
		if o.kind != "table" {
			continue
		}
		code := sqltext.Code(o.sql)
		for i := 1; i+1 < len(code); i++ {
			name, before := code[i].Bare(), code[i-1].Bare()
			switch what := wallClock(code[i:]); {
			case what != "":
				err = Refuse(what, sqlite.WallClock)
			case o.virtual() && before == "using":
				err = judgeModule(name)
			case functions[name] && code[i+1].Is("(") && !beforeTableName[before]:
				err = judgeFunction(name, &Facts{})
			}
			if err != nil {
				return fmt.Errorf("table %s: %w", o.name, err)
			}
		}
	}
	return nil
}
