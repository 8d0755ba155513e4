package gamefile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Lint warns of each comment in a game's source that would be a directive with an "@", such as "-- system fly".
func Lint(game world.Game) (warnings []string) {
	line, counted := 1, 0
	var open saying // the last directive that began a section
	inTest := false
	for token := range sqltext.Tokens(game.Source) {
		line += strings.Count(game.Source[counted:token.Offset], "\n")
		counted = token.Offset
		if said, isDirective := readDirective(game.Source, token); isDirective {
			d, _ := lookUp(said.word)
			inTest = d.kind == step || strings.EqualFold(said.word, "test")
			if d.kind != setting {
				open = said
			}
			continue
		}
		said := readSaying(wholeLineComment(game.Source, token))
		repeatsSection := strings.EqualFold(said.word, open.word) && (said.rest == "" || said.rest == open.rest)
		if !repeatsSection && looksLikeDirective(said, inTest) {
			file, line := game.Place(line)
			const text = `%s:%d: %q is only a comment: for the directive, write "-- @%s"`
			warnings = append(warnings, fmt.Sprintf(text, file, line, strings.TrimSpace(token.Text), strings.TrimSpace(said.word+" "+said.rest)))
		}
	}
	return warnings
}

// tooLikeProse are the directives that take any words, or that nobody writes by hand.
var tooLikeProse = []string{"@game", "@test", "@line"}

// takeManyWords are those that are told from prose only when they have one.
var takeManyWords = []string{"@assert", "@ui"}

// looksLikeDirective passes over a word with one capital, which starts a sentence or a heading.
func looksLikeDirective(said saying, inTest bool) bool {
	d, err := lookUp(said.word)
	if err != nil || said.word != strings.ToLower(said.word) && said.word != strings.ToUpper(said.word) {
		return false
	}
	if slices.Contains(tooLikeProse, d.word()) || slices.Contains(takeManyWords, d.word()) && len(said.args()) > 1 {
		return false
	}
	p := newParser("game.sql", "")
	p.inTest, p.game.Tests = inTest, []world.Test{{Name: "open"}}
	if p.apply(d, said) != nil {
		return false
	}
	return len(p.game.Assets) == 0 || len(path.Ext(p.game.Assets[0].File)) > len(".") // unlike "sound the alarm."
}
