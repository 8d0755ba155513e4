// Package scaffold makes the folder of a new game.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

// sprites is a sheet of four frames, which templates/game.sql names.
//
//go:embed sprites.png
var sprites []byte

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// A name must do as that of a file, of a program and in a shell. Go takes only ASCII for a module.
var (
	sqlName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]{0,29}$`)
	goName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)
)

// project is what the templates are given.
type project struct {
	Name, Folder string
	// Tickbase is nil for a game in SQL alone.
	Tickbase *dependency
}

// Make writes a game into a folder that is new or empty, and returns what to do next.
// Source is where a Go game finds Tickbase; it may be empty.
func Make(folder string, inGo bool, source string) (next string, err error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	p := project{Name: filepath.Base(absolute), Folder: folder}
	if !sqlName.MatchString(p.Name) || inGo && !goName.MatchString(p.Name) {
		return "", fmt.Errorf("%q cannot name a game: use up to 30 letters, digits, - and _, and with --go only ASCII", p.Name)
	}
	files := map[string]string{p.Name + ".sql": "game.sql", p.Name + "_test.sql": "tests.sql"}
	if inGo {
		p.Tickbase, err = thisProgram().findTickbase(source)
		for _, name := range []string{"go.mod", "main.go", "game.go", "game_test.go"} {
			files[name] = name + ".txt"
		}
	}
	if err == nil {
		err = p.write(files)
	}
	if err == nil && inGo {
		err = tidy(folder)
	}
	if err != nil {
		return "", err
	}
	return p.fill("next.txt"), nil
}

// write takes the name of each file's template.
func (p project) write(files map[string]string) error {
	if err := os.MkdirAll(p.Folder, 0o777); err != nil {
		return err
	}
	if present, err := os.ReadDir(p.Folder); err != nil || len(present) > 0 {
		return errors.Join(err, fmt.Errorf("%s already holds files, and is left as it is: choose another name", p.Folder))
	}
	for name, from := range files {
		if err := os.WriteFile(p.Folder+"/"+name, []byte(p.fill(from)), 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(p.Folder+"/sprites.png", sprites, 0o666)
}

func (p project) fill(name string) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, p); err != nil {
		panic(err) // the templates are built in
	}
	return text.String()
}
