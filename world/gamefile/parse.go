package gamefile

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

type parser struct {
	game  world.Game
	setup strings.Builder
	line  int
	// finish takes the SQL of the open section; nil outside any.
	finish func(sql string)
	// firstAt holds the line of each thing that may be said only once.
	firstAt map[string]int
}

// Parse reads the game in a file's content. The name is for errors, which are
// of type [*world.Error], and is the game's name unless the file gives one.
func Parse(name string, data []byte) (world.Game, error) {
	text, line, err := decode(data)
	base := filepath.Base(name)
	p := parser{
		game: world.Game{Name: cmp.Or(strings.TrimSuffix(base, filepath.Ext(base)), base), File: name, Source: text},
		line: line, firstAt: map[string]int{},
	}
	if err == nil {
		err = p.parse(text)
	}
	if err != nil {
		return world.Game{}, &world.Error{File: name, Line: p.line, Err: err}
	}
	return p.game, p.game.Validate()
}

func (p *parser) parse(text string) error {
	p.line = 1
	counted := 0 // the offset up to which lines are counted
	sectionStart, sectionLine := 0, 1
	hasSQL := false
	closeSection := func(end int) {
		if p.finish != nil {
			p.finish(sqltext.LineMark(sectionLine) + text[sectionStart:end])
		}
	}
	for token := range sqltext.Tokens(text) {
		p.line += strings.Count(text[counted:token.Offset], "\n")
		counted = token.Offset
		words := directiveWords(text, token)
		switch {
		case token.Open:
			return errors.New("this " + token.Text[:1] + " opens something that is never closed")
		case words != nil:
			d, err := lookUp(words[0])
			if err != nil {
				return err
			}
			if d.opensSection {
				closeSection(token.Offset)
				sectionStart, sectionLine = token.Offset+len(token.Text), p.line
			}
			if err := p.apply(d, words); err != nil {
				return err
			}
		case token.Kind == sqltext.Comment || strings.TrimSpace(token.Text) == "":
		case p.finish == nil:
			return errors.New("this statement is outside any section: put a line such as \"-- @setup\" or \"-- @system NAME\" above it")
		default:
			hasSQL = true
		}
	}
	closeSection(len(text))
	p.game.Setup = p.setup.String()
	if !hasSQL && len(p.firstAt) == 0 {
		p.line = 0
		return errors.New("the file holds no game: start with a line \"-- @setup\"")
	}
	return nil
}

// directiveWords splits a comment that stands alone on its line and starts with "@".
func directiveWords(text string, token sqltext.Token) []string {
	if token.Kind != sqltext.Comment || !strings.HasPrefix(token.Text, "--") {
		return nil
	}
	rest, isDirective := strings.CutPrefix(strings.TrimSpace(strings.TrimLeft(token.Text, "-")), "@")
	before := strings.TrimRightFunc(text[:token.Offset], func(r rune) bool { return r != '\n' && unicode.IsSpace(r) })
	if !isDirective || before != "" && !strings.HasSuffix(before, "\n") {
		return nil
	}
	rest, _, _ = strings.Cut(rest, " --") // a remark may follow
	if words := strings.Fields(rest); len(words) > 0 {
		return words
	}
	return []string{""}
}
