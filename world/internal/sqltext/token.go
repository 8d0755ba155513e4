// Package sqltext reads SQL as text: tokens, statements and their lines.
package sqltext

import (
	"iter"
	"strings"
)

// Kind is the class of a token.
type Kind int

// The kinds of token. White space is none.
const (
	Word    Kind = iota // a keyword, a bare name or a number
	String              // in single quotes
	Name                // in double quotes, backticks or brackets
	Comment             // to the end of the line, or between /* and */
	Symbol              // any other single byte
)

// Token is a piece of SQL.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
	Open   bool // its closing quote or */ is missing
}

// Is reports whether the token is the given keyword or symbol, in any case.
func (t Token) Is(text string) bool { return strings.EqualFold(t.Text, text) }

// Bare is the token in lower case, without its quotes.
func (t Token) Bare() string {
	if (t.Kind == String || t.Kind == Name) && !t.Open {
		return Fold(t.Text[1 : len(t.Text)-1])
	}
	return Fold(t.Text)
}

// Unquoted is the name that the token stands for.
func (t Token) Unquoted() string {
	if t.Kind != String && t.Kind != Name || t.Open {
		return t.Text
	}
	quote, inner := t.Text[:1], t.Text[1:len(t.Text)-1]
	if quote == "[" {
		return inner
	}
	return strings.ReplaceAll(inner, quote+quote, quote)
}

// Fold lowers ASCII letters only, as SQLite does when it compares names.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// Quote makes any text a safe SQL name.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Tokens yields every token of sql, comments included.
func Tokens(sql string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := 0; at < len(sql); {
			if strings.IndexByte(" \t\n\r\f", sql[at]) >= 0 {
				at++
				continue
			}
			kind, size, closed := measure(sql[at:])
			if !yield(Token{Kind: kind, Text: sql[at : at+size], Offset: at, Open: !closed}) {
				return
			}
			at += size
		}
	}
}

// Code lists the tokens of sql that are not comments.
func Code(sql string) []Token {
	var code []Token
	for token := range Tokens(sql) {
		if token.Kind != Comment {
			code = append(code, token)
		}
	}
	return code
}

// measure finds the token with which rest starts.
func measure(rest string) (kind Kind, size int, closed bool) {
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "--"):
		line, _, _ := strings.Cut(rest, "\n")
		return Comment, len(line), true
	case strings.HasPrefix(rest, "/*"):
		size, closed = through(rest, 2, "*/")
		return Comment, size, closed
	case c == '[':
		size, closed = through(rest, 1, "]")
		return Name, size, closed
	case c == '\'' || c == '"' || c == '`':
		for size == 0 || closed && size < len(rest) && rest[size] == c { // a doubled quote does not end it
			size, closed = through(rest, size+1, rest[:1])
		}
		if c == '\'' {
			return String, size, closed
		}
		return Name, size, closed
	case inWord(c):
		for size < len(rest) && inWord(rest[size]) {
			size++
		}
		return Word, size, true
	}
	return Symbol, 1, true
}

func through(text string, from int, end string) (size int, found bool) {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end), true
	}
	return len(text), false
}

func inWord(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
