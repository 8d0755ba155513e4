package sqltext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const markPrefix = "/*tickbase line "

// LineMark is a comment that tells Split which line of a file it stands on.
func LineMark(line int) string { return fmt.Sprintf("%s%d*/", markPrefix, line) }

// Statement is one SQL statement, without its semicolon or outer comments.
type Statement struct {
	Text string
	Line int
}

// LineAt is the line of a byte of the statement; a negative offset means its first.
func (s Statement) LineAt(offset int) int {
	return s.Line + strings.Count(s.Text[:min(max(offset, 0), len(s.Text))], "\n")
}

// LineError is a failure at a line of SQL.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return e.Err.Error() }
func (e *LineError) Unwrap() error { return e.Err }

// Split cuts SQL into statements. CRLF becomes LF, even within strings, so
// that a Windows checkout plays the same game.
func Split(sql string) []Statement {
	sql = strings.ReplaceAll(sql, "\r\n", "\n")
	var statements []Statement
	var code []Token
	line, firstLine := 1, 0
	counted := 0 // the offset up to which lines are counted
	finish := func() {
		if len(code) > 0 {
			last := code[len(code)-1]
			text := sql[code[0].Offset : last.Offset+len(last.Text)]
			statements = append(statements, Statement{Text: trimLines(text), Line: firstLine})
			code = code[:0]
		}
	}
	for token := range Tokens(sql) {
		line += strings.Count(sql[counted:token.Offset], "\n")
		counted = token.Offset
		switch {
		case token.Kind == Comment:
			if number, marked := strings.CutPrefix(token.Text, markPrefix); marked {
				finish()
				line, _ = strconv.Atoi(strings.TrimSuffix(number, "*/"))
			}
		case token.Is(";") && !inTrigger(code):
			finish()
		default:
			if len(code) == 0 {
				firstLine = line
			}
			code = append(code, token)
		}
	}
	finish()
	return statements
}

var lineEndSpace = regexp.MustCompile(`[ \t]+\n`)

// trimLines drops the space at the ends of lines, outside strings. A definition
// is hashed as it is written, and editors add and remove such space unasked.
func trimLines(sql string) string {
	if !strings.Contains(sql, " \n") && !strings.Contains(sql, "\t\n") {
		return sql
	}
	var trimmed strings.Builder
	done := 0
	for token := range Tokens(sql) {
		if token.Kind == String || token.Kind == Name {
			trimmed.WriteString(lineEndSpace.ReplaceAllString(sql[done:token.Offset], "\n") + token.Text)
			done = token.Offset + len(token.Text)
		}
	}
	return trimmed.String() + lineEndSpace.ReplaceAllString(sql[done:], "\n")
}

// inTrigger reports whether code is a CREATE TRIGGER that has not reached its "; END".
func inTrigger(code []Token) bool {
	n := len(code)
	if n < 3 || !code[0].Is("create") {
		return false
	}
	temporary := code[1].Is("temp") || code[1].Is("temporary")
	trigger := code[1].Is("trigger") || temporary && code[2].Is("trigger")
	ended := code[n-1].Is("end") && code[n-2].Is(";")
	return trigger && !ended
}
