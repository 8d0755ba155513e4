package world

import (
	"fmt"
	"path/filepath"
	"slices"
)

// Origin says which file a part of [Game.Source] came from, so that errors can name it.
type Origin struct {
	// From is the part's first line in the source, and Line is that line's number in its file.
	From, Line int
	// File is a path from the game's folder, or empty for [Game.File] itself.
	File string
}

// Place finds the file and the line from which a line of the game's source came.
func (g Game) Place(sourceLine int) (file string, line int) {
	for _, o := range slices.Backward(g.Origins) {
		if o.From > sourceLine {
			continue
		}
		file = g.File
		if o.File != "" {
			folder, _ := filepath.Split(g.File)
			file = folder + filepath.FromSlash(o.File)
		}
		return file, o.Line + sourceLine - o.From
	}
	return g.File, sourceLine
}

// where words a line of the source, for a text that is about the game as a whole.
func (g Game) where(sourceLine int) string {
	file, line := g.Place(sourceLine)
	if file == g.File {
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprintf("line %d of %s", line, file)
}
