package vector

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// longToken matches what is one token to SQLite, and may be several to sqltext: numbers, blobs, parameters and operators.
var longToken = regexp.MustCompile(`^(?i:0x[0-9a-f_]+|(\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)(e[+-]?\d[\d_]*)?|x'[^']*'|` +
	`\?\d*|[:@$#][\w$[:^ascii:]]+|->>?|\|\||<[<=>]|>[>=]|[!=]=)`)

// tokens cuts SQL as SQLite does.
func tokens(sql string) []sqltext.Token {
	var code []sqltext.Token
	end := 0
	for _, token := range sqltext.Code(sql) {
		if token.Offset < end {
			continue
		}
		if token.Kind == sqltext.Word || token.Kind == sqltext.Symbol {
			if long := longToken.FindString(sql[token.Offset:]); len(long) > len(token.Text) {
				token.Text = long
			}
		}
		end = token.Offset + len(token.Text)
		code = append(code, token)
	}
	return code
}

func isParameter(token sqltext.Token) bool { return strings.ContainsAny(token.Text[:1], "?:@$#") }

func isLiteral(token sqltext.Token) bool {
	isNumber := token.Text[0] >= '0' && token.Text[0] <= '9' || token.Text[0] == '.' && len(token.Text) > 1
	isBlob := token.Kind == sqltext.Word && strings.HasSuffix(token.Text, "'")
	return isNumber || isBlob || token.Kind == sqltext.String || token.Is("null")
}

// numberParameters gives, by offset, the form ?N of each parameter, which keeps its meaning in another statement.
// The names are those that SQLite gave for the whole statement.
func numberParameters(code []sqltext.Token, names []string) (map[int]string, error) {
	numbered, highest := map[int]string{}, 0
	for _, token := range code {
		if !isParameter(token) {
			continue
		}
		number := slices.Index(names, token.Text) + 1
		if token.Text == "?" {
			number = highest + 1
		} else if token.Text[0] == '?' {
			number, _ = strconv.Atoi(token.Text[1:])
		}
		if number < 1 || number > len(names) {
			return nil, Declined("the parameter " + token.Text + " is not of a known form")
		}
		highest = max(highest, number)
		numbered[token.Offset] = "?" + strconv.Itoa(number)
	}
	return numbered, nil
}
