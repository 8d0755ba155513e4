package sqltext

import (
	"slices"
	"strings"
)

// Object names a table, view, index or trigger, as the kind and the folded name that sqlite_schema gives it.
type Object struct{ Kind, Name string }

// Created reads which object a statement creates, if it does.
func Created(code []Token) (made Object, creates bool) {
	rest, creates := Skip(code, "create")
	if CreatesTemp(code) {
		rest = rest[1:]
	}
	rest, _ = Skip(rest, "unique")
	rest, _ = Skip(rest, "virtual")
	if !creates || len(rest) == 0 {
		return Object{}, false
	}
	made.Kind = rest[0].Bare()
	rest, _ = Skip(rest[1:], "if", "not", "exists")
	rest, _ = Skip(rest, "local", ".")
	made.Name, _ = NameAtStart(rest)
	return made, made.Name != ""
}

// CreatesTemp reports whether a statement starts with CREATE TEMP.
func CreatesTemp(code []Token) bool {
	return len(code) > 1 && code[0].Is("create") && (code[1].Is("temp") || code[1].Is("temporary"))
}

// Skip passes over some keywords or symbols, if code starts with all of them.
func Skip(code []Token, words ...string) (rest []Token, found bool) {
	if len(code) < len(words) || !slices.EqualFunc(code[:len(words)], words, Token.Is) {
		return code, false
	}
	return code[len(words):], true
}

// NameAtStart reads a name, folded and without any "main." before it. It is empty if there is no code.
func NameAtStart(code []Token) (name string, rest []Token) {
	if len(code) > 2 && code[0].Bare() == "main" && code[1].Is(".") {
		code = code[2:]
	}
	if len(code) == 0 {
		return "", nil
	}
	return Fold(code[0].Unquoted()), code[1:]
}

// Literal makes any text a SQL string.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
