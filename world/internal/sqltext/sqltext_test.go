package sqltext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

func TestTokens(t *testing.T) {
	kinds := [...]string{
		sqltext.Word: "word", sqltext.String: "string", sqltext.Name: "name", sqltext.Comment: "comment", sqltext.Symbol: "symbol",
	}
	for sql, want := range map[string]string{
		"é_1$\t2":          "word é_1$|word 2",
		"a<=-b":            "word a|symbol <|symbol =|symbol -|word b",
		"'it''s' ''":       "string 'it''s'|string ''",
		"\"a\"\"b\"`c`[']": "name \"a\"\"b\"|name `c`|name [']",
		"-- 'a\nb":         "comment -- 'a|word b",
		"/*/ -- */b":       "comment /*/ -- */|word b",
		"'a''":             "open string 'a''",
		"/* a":             "open comment /* a",
	} {
		var got []string
		for token := range sqltext.Tokens(sql) {
			described := kinds[token.Kind] + " " + sql[token.Offset:][:len(token.Text)]
			if token.Open {
				described = "open " + described
			}
			got = append(got, described)
		}
		testkit.Equal(t, sql, strings.Join(got, "|"), want)
	}
}

func TestSplit(t *testing.T) {
	const trigger = "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT CASE WHEN 1 THEN 2 END; END"
	for sql, want := range map[string]string{
		" ;; -- nothing":                     "",
		"a;\n\n-- one; two\nb /* ; */ c;":    "1:a|4:b /* ; */ c",
		"a ';\n';b":                          "1:a ';\n'|2:b",
		trigger + "; b":                      "1:" + trigger + "|1:b",
		"a \t\r\n' \r\n' \nb":                "1:a\n' \n'\nb",
		"a" + sqltext.LineMark(40) + "\nb;c": "1:a|41:b|41:c",
	} {
		var got []string
		for _, st := range sqltext.Split(sql) {
			got = append(got, fmt.Sprintf("%d:%s", st.Line, st.Text))
		}
		testkit.Equal(t, sql, strings.Join(got, "|"), want)
	}
}

func TestLineAtStaysWithinTheStatement(t *testing.T) {
	st := sqltext.Statement{Text: "a\nb\nc", Line: 5}
	for offset, want := range map[int]int{-1: 5, 1: 5, 2: 6, 99: 7} {
		testkit.Equal(t, fmt.Sprint("line at ", offset), st.LineAt(offset), want)
	}
}

func TestNames(t *testing.T) {
	testkit.Equal(t, "folded", sqltext.Fold("ÉtAZ"), "Étaz")
	testkit.Equal(t, "quoted", sqltext.Quote("a`; b"), "`a``; b`")
	testkit.Equal(t, "bare", sqltext.Code("/**/ [My Table]")[0].Bare(), "my table")
}
