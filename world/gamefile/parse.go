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
	game        world.Game
	setup, data strings.Builder
	// line counts within the whole source.
	line int
	// finish takes the SQL of the open section; nil outside any.
	finish func(sql string)
	// inTest is set while the steps of a test may follow.
	inTest bool
	// firstAt holds the line of each thing that may be said only once.
	firstAt map[string]int
	// assetLines holds the line of each of the game's assets.
	assetLines []int
}

func newParser(name, source string) *parser {
	base := filepath.Base(name)
	game := world.Game{Name: cmp.Or(strings.TrimSuffix(base, filepath.Ext(base)), base), File: name, Source: source}
	return &parser{game: game, line: 1, firstAt: map[string]int{}}
}

// parseSource reads a text that has all of its includes in place.
func (p *parser) parseSource() error {
	if err := p.parse(p.game.Source); err != nil {
		return p.faultAt(p.line, err)
	}
	return p.game.Validate()
}

func (p *parser) faultAt(sourceLine int, err error) error {
	file, line := p.game.Place(sourceLine)
	return &world.Error{File: file, Line: line, Err: err}
}

func (p *parser) parse(text string) error {
	counted := 0 // the offset up to which lines are counted
	sectionStart, sectionLine := 0, 1
	hasSQL := false
	closeSection := func(end int) {
		if p.finish != nil {
			p.finish(sqltext.LineMark(sectionLine) + text[sectionStart:end])
		}
		p.finish = nil
	}
	for token := range sqltext.Tokens(text) {
		p.line += strings.Count(text[counted:token.Offset], "\n")
		counted = token.Offset
		said, isDirective := readDirective(text, token)
		switch {
		case token.Open:
			return errNeverClosed(token)
		case isDirective:
			d, err := lookUp(said.word)
			if err != nil {
				return err
			}
			if d.kind != setting || p.inTest {
				closeSection(token.Offset)
				sectionStart, sectionLine = token.Offset+len(token.Text), p.line
			}
			if err := p.apply(d, said); err != nil {
				return err
			}
		case token.Kind == sqltext.Comment || strings.TrimSpace(token.Text) == "":
		case p.finish == nil && p.inTest:
			return errors.New(`this statement is outside any section: put a line "-- @do" or "-- @expect" above it`)
		case p.finish == nil:
			return errors.New(`this statement is outside any section: put a line such as "-- @setup" or "-- @system NAME" above it`)
		default:
			hasSQL = true
		}
	}
	closeSection(len(text))
	p.game.Setup, p.game.Data = p.setup.String(), p.data.String()
	if !hasSQL && len(p.firstAt) == 0 {
		p.line = 0
		return errors.New(`the file holds no game: start with a line "-- @setup"`)
	}
	return nil
}

func errNeverClosed(token sqltext.Token) error {
	return errors.New("this " + token.Text[:1] + " opens something that is never closed")
}

// saying is a directive as it is written: its word, without the "@", and the rest of its line.
type saying struct{ word, rest string }

func (s saying) args() []string { return strings.Fields(s.rest) }

// readDirective reads a comment that stands alone on its line and starts with "@".
func readDirective(text string, token sqltext.Token) (said saying, isDirective bool) {
	content, isDirective := strings.CutPrefix(wholeLineComment(text, token), "@")
	return readSaying(content), isDirective
}

func readSaying(content string) saying {
	content, _, _ = strings.Cut(content, " --") // a remark may follow
	word, rest := nextWord(strings.TrimSpace(content))
	return saying{word: word, rest: rest}
}

// wholeLineComment is what a comment says, if it stands alone on its line.
func wholeLineComment(text string, token sqltext.Token) string {
	if token.Kind != sqltext.Comment || !strings.HasPrefix(token.Text, "--") {
		return ""
	}
	before := strings.TrimRightFunc(text[:token.Offset], func(r rune) bool { return r != '\n' && unicode.IsSpace(r) })
	if before != "" && !strings.HasSuffix(before, "\n") {
		return ""
	}
	return strings.TrimSpace(strings.TrimLeft(token.Text, "-"))
}

// nextWord splits off one word and the space after it.
func nextWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimLeftFunc(text[i:], unicode.IsSpace)
	}
	return text, ""
}
