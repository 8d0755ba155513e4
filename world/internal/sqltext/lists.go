package sqltext

import "iter"

// Outermost yields the tokens that are not in brackets, nor brackets themselves, with their places.
func Outermost(code []Token) iter.Seq2[int, Token] {
	return func(yield func(int, Token) bool) {
		depth := 0
		for i, token := range code {
			switch {
			case token.Is("("):
				depth++
			case token.Is(")"):
				depth--
			case depth == 0 && !yield(i, token):
				return
			}
		}
	}
}

// Find is the place of the first outermost token that is the given keyword or symbol, or else len(code).
func Find(code []Token, text string) int {
	for i, token := range Outermost(code) {
		if token.Is(text) {
			return i
		}
	}
	return len(code)
}

// SplitAt cuts code at each outermost separator. No code gives no parts.
func SplitAt(code []Token, separator string) (parts [][]Token) {
	if len(code) == 0 {
		return nil
	}
	start := 0
	for i, token := range Outermost(code) {
		if token.Is(separator) {
			parts = append(parts, code[start:i])
			start = i + 1
		}
	}
	return append(parts, code[start:])
}

// Span is the text of sql from the first of some of its tokens to the last.
func Span(sql string, code []Token) string {
	if len(code) == 0 {
		return ""
	}
	last := code[len(code)-1]
	return sql[code[0].Offset : last.Offset+len(last.Text)]
}
