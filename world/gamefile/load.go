package gamefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/tickbase/tickbase/world"
)

// MaxBytes is the size of the largest game, with all that it includes.
const MaxBytes = 4 << 20

// Load reads the game in a file, the files that it includes, and its assets.
func Load(path string) (world.Game, error) {
	p, _, err := load(path)
	if err != nil {
		return world.Game{}, err
	}
	if len(p.game.Assets) == 0 {
		return p.game, nil
	}
	folder, _ := filepath.Split(path)
	root, err := os.OpenRoot(folder + ".") // which follows no link out of the folder
	if err != nil {
		return world.Game{}, &world.Error{File: path, Err: err}
	}
	defer root.Close()
	return p.readAssets(root.FS())
}

// Files lists the files that [Load] reads, or tries to, also for a game that has a fault. It is for watching them.
func Files(path string) []string {
	p, names, _ := load(path)
	for _, a := range p.game.Assets {
		names = append(names, a.File)
	}
	files := []string{path}
	folder, _ := filepath.Split(path)
	for _, name := range names {
		files = append(files, folder+filepath.FromSlash(name))
	}
	return files
}

func load(path string) (p *parser, included []string, err error) {
	data, err := readAll(os.Open(path))
	if err != nil {
		return newParser(path, ""), nil, &world.Error{File: path, Err: err}
	}
	folder, _ := filepath.Split(path) // filepath.Dir would clean "link/.." away, and name another folder
	g := gatherer{read: func(name string) ([]byte, error) {
		return readAll(os.OpenInRoot(folder+".", filepath.FromSlash(name))) // which follows no link out of the folder
	}}
	p, err = g.load(path, data)
	return p, g.tried, err
}

// LoadFS is [Load] from a file system, such as an [embed.FS]. It leaves the assets for [world.New]
// to read from there, so a program with many games decodes only the one that it plays.
func LoadFS(files fs.FS, name string) (world.Game, error) {
	data, err := readAll(files.Open(name))
	if err != nil {
		return world.Game{}, &world.Error{File: name, Err: err}
	}
	folder, err := fs.Sub(files, path.Dir(name))
	if err != nil {
		return world.Game{}, &world.Error{File: name, Err: err}
	}
	g := gatherer{read: func(included string) ([]byte, error) { return readAll(folder.Open(included)) }}
	p, err := g.load(name, data)
	if err != nil {
		return world.Game{}, err
	}
	p.game.Files = folder
	return p.game, nil
}

// Parse reads a game that includes nothing, from its file's content. The name is for errors,
// which are of type [*world.Error], and is the game's name unless the file gives one.
// Assets are only declared: they have no content.
func Parse(name string, data []byte) (world.Game, error) {
	g := gatherer{read: func(string) ([]byte, error) {
		return nil, errors.New("this game has no folder; in Go, read it with gamefile.Load or LoadFS")
	}}
	p, err := g.load(name, data)
	if err != nil {
		return world.Game{}, err
	}
	return p.game, nil
}

// readAll takes a file that has just been opened. Its error names no path.
func readAll[File io.ReadCloser](file File, err error) (data []byte, _ error) {
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
		err = errors.Join(err, file.Close())
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause.Err
	}
	return data, err
}
