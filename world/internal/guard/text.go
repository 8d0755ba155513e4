package guard

// The rules that must be read from SQL's text, since SQLite's authorizer comes
// too late for them or is never told.

import (
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// JudgeText applies the rules that need no schema. Its error is a [*sqltext.LineError]:
// a refusal, or a syntax error if the statement starts with a word that SQL lacks.
func JudgeText(st sqltext.Statement) error { return judgeText(st, judgeVerb) }

func judgeText(st sqltext.Statement, judgeVerb func([]sqltext.Token) error) error {
	code := sqltext.Code(st.Text)
	if err := judgeVerb(code); err != nil {
		return &sqltext.LineError{Line: st.Line, Err: err}
	}
	for i, token := range code {
		if what := wallClock(code[i:]); what != "" {
			return &sqltext.LineError{Line: st.LineAt(token.Offset), Err: Refuse(what, sqlite.WallClock)}
		}
	}
	return nil
}

func judgeVerb(code []sqltext.Token) error {
	verb := code[0].Bare()
	if !allowedStatements[verb] {
		if why, known := advice[verb]; known {
			return Refuse(strings.ToUpper(verb), why)
		}
		return fmt.Errorf("near %.60q: syntax error", code[0].Text)
	}
	if sqltext.CreatesTemp(code) {
		return Refuse("TEMP", noTemp)
	}
	return nil
}

// wallClock names the use of the time or time zone with which code starts, if
// its text shows one. The date functions check their arguments again when run.
func wallClock(code []sqltext.Token) string {
	name := code[0].Bare()
	if code[0].Kind == sqltext.Word && clockKeywords[name] {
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
			args = append(args, code[start:i])
			start = i + 1
		}
		if token.Is("(") {
			depth++
		} else if token.Is(")") {
			depth--
			if depth == 0 {
				return args, true
			}
		}
	}
	return nil, false
}

// JudgeTables reads each table's definition: the authorizer sees neither
// defaults, nor what ALTER TABLE adds, nor what a snapshot brings.
// It tells a call from a type such as VARCHAR(9) by functions: all that SQLite knows, allowed or not.
func (g *Guard) JudgeTables(functions map[string]bool) error {
	if len(g.components) > 0 && g.kinds[journal] != "" {
		return errJournal
	}
	for _, table := range g.tables {
		code := sqltext.Code(table.SQL)
		for i := 1; i+1 < len(code); i++ {
			var err error
			name, before := code[i].Bare(), code[i-1].Bare()
			switch what := wallClock(code[i:]); {
			case what != "":
				err = Refuse(what, sqlite.WallClock)
			case table.Virtual && before == "using":
				err = judgeModule(name)
			case before == "references" && code[i-1].Kind == sqltext.Word:
				err = g.judgeReference(name)
			case functions[name] && code[i+1].Is("(") && !beforeTableName[before]:
				err = judgeFunction(name, &Facts{})
			}
			if err != nil {
				return fmt.Errorf("table %s: %w", table.Name, err)
			}
		}
	}
	return nil
}
