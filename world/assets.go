package world

// Checking a game's assets, and reading their files.

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/tickbase/tickbase/world/asset"
)

const maxPathBytes = 1024

// checkAssets looks at how they are declared, and at the size of those that have their content.
func (g *Game) checkAssets() error {
	type key struct {
		kind asset.Kind
		name string
	}
	declared := map[key]bool{}
	var total asset.Total
	for _, a := range g.Assets {
		if err := checkAsset(a); err != nil {
			return err
		}
		switch repeated := declared[key{a.Kind, a.Name}]; {
		case repeated && a.Kind == asset.KindFont:
			return errors.New("a game has one font: remove the others")
		case repeated:
			return fmt.Errorf("two %vs are named %q: rename one", a.Kind, a.Name)
		}
		declared[key{a.Kind, a.Name}] = true
		if err := total.Add(a); err != nil {
			return err
		}
	}
	return nil
}

func checkAsset(a asset.Asset) error {
	if a.Kind != asset.KindFont {
		if err := checkName("an asset's name", a.Name); err != nil {
			return err
		}
	}
	isSheet := a.FrameWidth != 0 || a.FrameHeight != 0
	switch {
	case a.Kind > asset.KindFont, a.Kind == asset.KindFont && a.Name != "", isSheet && a.Kind != asset.KindImage:
		return fmt.Errorf("%v: make it with asset.Image, Sheet, Sound or Font", a)
	case len(a.File) > maxPathBytes:
		return fmt.Errorf("%v: the path has %d bytes: the limit is %d", a, len(a.File), maxPathBytes)
	case !fs.ValidPath(a.File) || strings.ContainsAny(a.File, `:\`) || strings.ContainsFunc(a.File, unicode.IsControl):
		return fmt.Errorf("%v: the path must be from the game's folder, and stay beneath it", a)
	case isSheet && (min(a.FrameWidth, a.FrameHeight) < 1 || max(a.FrameWidth, a.FrameHeight) > asset.MaxSide):
		return fmt.Errorf("%v: frames of %d by %d: use 1 to %d", a, a.FrameWidth, a.FrameHeight, asset.MaxSide)
	}
	if _, count := a.Frames(); isSheet && a.Content != nil && count == 0 { // its content was checked for another asset
		return fmt.Errorf("%v: frames of %d by %d are larger than the image", a, a.FrameWidth, a.FrameHeight)
	}
	return nil
}

func lacksContent(a asset.Asset) bool { return a.Content == nil }

// ReadAssets validates the game, and returns it with the assets that had no content read from [Game.Files], if that is set.
// [New], [Restore] and [World.SetGame] do so themselves.
func (g Game) ReadAssets() (Game, error) {
	if err := g.Validate(); err != nil {
		return Game{}, err
	}
	if g.Files == nil || !slices.ContainsFunc(g.Assets, lacksContent) {
		return g, nil
	}
	g.Assets = slices.Clone(g.Assets) // other worlds may share the game
	var total asset.Total
	for i, a := range g.Assets {
		var err error
		if lacksContent(a) {
			a, err = g.readAsset(a)
		}
		if err == nil {
			err = total.Add(a)
		}
		if err != nil {
			return Game{}, &Error{File: g.File, Err: err}
		}
		g.Assets[i] = a
	}
	return g, nil
}

// readAsset reminds of go:embed, since a file that it leaves out is missing though it lies in the folder.
func (g *Game) readAsset(a asset.Asset) (asset.Asset, error) {
	if _, err := fs.Stat(g.Files, a.File); errors.Is(err, fs.ErrNotExist) {
		return a, fmt.Errorf("%v: there is no such file among the program's; a path is from the game's folder, and //go:embed must name it", a)
	}
	return a.Read(g.Files)
}

// requireAssets is for a new world. A restored one may be a joiner's, whose assets are still on their way.
func (g *Game) requireAssets() error {
	i := slices.IndexFunc(g.Assets, lacksContent)
	if i < 0 {
		return nil
	}
	const advice = "the game has no files to read it from: set Game.Files, or read the game with gamefile.Load or LoadFS"
	return &Error{File: g.File, Err: fmt.Errorf("%v: %s", g.Assets[i], advice)}
}
