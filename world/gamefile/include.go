package gamefile

// A game's files become one text, which needs no folder and so can travel. Each @include is replaced by its file,
// between two @line directives, which keep every line's file and number.

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// maxIncludes bounds the @include directives of one game.
const maxIncludes = 1000

type gatherer struct {
	// read gives a file by its path from the game's folder.
	read func(name string) ([]byte, error)

	main   string
	source strings.Builder
	// open are the files that are being read, outermost first, and tried all that were asked for.
	open, tried []string
}

// load returns a parser that holds the game or, with an error, as much of it as was read.
func (g *gatherer) load(name string, data []byte) (*parser, error) {
	g.main, g.open = name, []string{filepath.Base(name)}
	if err := g.add("", data); err != nil {
		return newParser(name, ""), err
	}
	p := newParser(name, g.source.String())
	return p, p.parseSource()
}

// add appends a file and all that it includes. The game's own file has no name here.
func (g *gatherer) add(name string, data []byte) error {
	fault := func(line int, err error) error {
		file, _ := world.Game{File: g.main, Origins: []world.Origin{{File: name}}}.Place(0)
		return &world.Error{File: file, Line: line, Err: err}
	}
	text, line, err := decode(data)
	if err != nil {
		return fault(line, err)
	}
	copied, counted := 0, 0
	line = 1
	for token := range sqltext.Tokens(text) {
		line += strings.Count(text[counted:token.Offset], "\n")
		counted = token.Offset
		if token.Open && name != "" { // it would swallow what follows the file
			return fault(line, errNeverClosed(token))
		}
		said, isDirective := readDirective(text, token)
		if !isDirective || !strings.EqualFold(said.word, "include") {
			continue
		}
		g.source.WriteString(text[copied:token.Offset])
		copied = token.Offset + len(token.Text)
		included, data, err := g.fetch(said.rest)
		if err != nil {
			return fault(line, err)
		}
		fmt.Fprintf(&g.source, "-- @line 1 %s\n", included)
		g.open = append(g.open, included)
		if err := g.add(included, data); err != nil {
			return err
		}
		g.open = g.open[:len(g.open)-1]
		g.source.WriteString(strings.TrimRight(fmt.Sprintf("\n-- @line %d %s", line+1, name), " "))
	}
	g.source.WriteString(text[copied:])
	if g.source.Len() > MaxBytes {
		return fault(0, errTooLarge)
	}
	return nil
}

// fetch reads the file that an @include names.
func (g *gatherer) fetch(written string) (name string, data []byte, err error) {
	written = strings.Trim(written, `"'`)
	name = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	switch {
	case written == "":
		return "", nil, errors.New(`cannot read "@include": write "-- @include FILE"`)
	case !isWithinFolder(name):
		return "", nil, fmt.Errorf("cannot include %s: the path must be from the game's folder, and stay beneath it", written)
	case slices.Contains(g.open, name):
		return "", nil, fmt.Errorf("cannot include %s: that is a cycle, %s", written, strings.Join(append(g.open, name), " > "))
	case len(g.tried) == maxIncludes:
		return "", nil, fmt.Errorf("a game may have at most %d @include directives", maxIncludes)
	}
	g.tried = append(g.tried, name)
	data, err = g.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, fmt.Errorf("cannot include %s: there is no such file; a path is from the folder of %s", written, g.open[0])
	} else if err != nil {
		return "", nil, fmt.Errorf("cannot include %s: %w", written, err)
	}
	return name, data, nil
}

// isWithinFolder gives one answer on every system, so it also refuses a Windows drive.
func isWithinFolder(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, ":") }
