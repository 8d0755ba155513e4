package gamefile

// The directives that declare images, sounds and a font, and the reading of their files.

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

func (p *parser) image(said saying) error {
	name, file := nextWord(said.rest)
	image := asset.Image(name, file)
	// A path may hold spaces, so the frames' size is read from the end.
	args := strings.Fields(file)
	if n := len(args); n > 1 && isNumber(args[n-1]) {
		if err := numbers(args[n-2:], 1, &image.FrameWidth, &image.FrameHeight); err != nil {
			return err
		}
		image.File = withoutLast(withoutLast(file, args[n-1]), args[n-2])
	}
	return p.addAsset(image)
}

func isNumber(word string) bool {
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}

func withoutLast(text, word string) string { return strings.TrimSpace(strings.TrimSuffix(text, word)) }

func (p *parser) sound(said saying) error { return p.addAsset(asset.Sound(nextWord(said.rest))) }

func (p *parser) font(said saying) error { return p.addAsset(asset.Font(said.rest)) }

func (p *parser) addAsset(a asset.Asset) error {
	written := strings.Trim(a.File, `"'`)
	if path.Clean(written) == "." {
		return errUsage
	}
	a.File = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	if err := check(world.Game{Name: p.game.Name, Assets: []asset.Asset{a}}); err != nil {
		return err
	}
	p.game.Assets = append(p.game.Assets, a)
	p.assetLines = append(p.assetLines, p.line)
	return p.onlyOnce(strings.TrimSpace(fmt.Sprintf("@%v %s", a.Kind, a.Name)))
}

// readAssets returns the parsed game, with the content of each of its assets.
func (p *parser) readAssets(folder fs.FS) (world.Game, error) {
	var total asset.Total
	for i, declared := range p.game.Assets {
		a, err := declared.Read(folder)
		if err == nil {
			err = total.Add(a)
		} else if strings.Contains(declared.File, " ") { // more likely a misplaced word than part of the path
			d, _ := lookUp(declared.Kind.String())
			err = fmt.Errorf(`%w; the form is "-- %s"`, err, d.usage)
		}
		if err != nil {
			return world.Game{}, p.faultAt(p.assetLines[i], err)
		}
		p.game.Assets[i] = a
	}
	return p.game, nil
}
