package record

// The assets of a recording. Each is kept once, in parts as a world is, and before the first world that needs it.

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

// assetFile is kept as it is, since most are compressed already.
type assetFile struct{ *asset.Content }

func (a assetFile) Size() int { return len(a.Bytes()) }

func (a assetFile) WritePacked(to io.Writer) error {
	_, err := to.Write(a.Bytes())
	return err
}

func (w *writer) addAssets(assets []asset.Asset) {
	for _, a := range assets {
		if a.Content != nil && !w.assets[a.Content.Sum()] {
			w.assets[a.Content.Sum()] = true
			w.worlds = append(w.worlds, &pendingWorld{world: assetFile{a.Content}})
		}
	}
}

func (w *writer) finishAsset(file assetFile, parts []int64) {
	sum := file.Sum()
	w.add(0, "INSERT INTO asset VALUES (?, ?, ?)", sum[:], parts[0], len(parts))
	if w.packedBytes > 0 {
		w.grownBytes += file.Size()
	}
}

func (f *File) readAsset(item manifest.Item) (asset.Asset, error) {
	parts := &partReader{db: f.db, of: item.String()}
	err := f.db.QueryRow("SELECT first_part, parts FROM asset WHERE sum = ?", item.Sum[:]).Scan(&parts.next, &parts.left)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("%v is missing", item.Asset)
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(parts, int64(item.Size)))
	}
	if err != nil {
		return asset.Asset{}, f.explain(err)
	}
	a, err := item.With(data)
	return a, f.explain(err)
}

// equip gives a game the assets that it was recorded with: from the games at hand if they have them, and else from
// the first of the files in which they are whole. One that is damaged in all has no content, and its file is named in lost.
func equip(game world.Game, recorded gameRow, atHand []world.Game, files ...*File) (_ world.Game, lost []string, _ error) {
	items, err := manifest.Decode(recorded.Assets)
	if err != nil {
		return game, nil, files[0].explain(err)
	}
	shelf := manifest.NewShelf(game, items, false)
	shelf.TakeFrom(atHand...)
	for _, f := range files {
		for _, item := range shelf.Lacking() {
			a, err := f.readAsset(item)
			if err != nil && !isDamage(err) {
				return game, nil, err
			}
			shelf.Take(a)
		}
	}
	for _, item := range shelf.Lacking() {
		lost = append(lost, item.File)
		game.Files = nil // or a file that is not among them would keep the world from loading
	}
	return shelf.Equip(game), lost, nil
}

// equipResumed also mends an asset from the session's other recordings.
func (s *search) equipResumed(game world.Game, recorded gameRow) (_ world.Game, lost []string, _ error) {
	game, lost, err := equip(game, recorded, s.Known, s.files...)
	for _, path := range slices.Backward(s.Paths) {
		if err != nil || len(lost) == 0 {
			break
		}
		if other, openErr := Open(path, s.Limits); openErr == nil {
			game, lost, err = equip(game, recorded, nil, other)
			other.Close()
		}
	}
	return game, lost, err
}

// CheckAssets reads every asset, where a replay and a resume go on without one that is damaged.
func (f *File) CheckAssets() error {
	whole := map[asset.Sum]bool{}
	games := map[int64]bool{}
	for _, s := range f.segments {
		if games[s.game] {
			continue
		}
		games[s.game] = true
		items, err := manifest.Decode(f.games[s.game].Assets)
		if err != nil {
			return f.explain(err)
		}
		for _, item := range items {
			if whole[item.Sum] {
				continue
			}
			if _, err := f.readAsset(item); err != nil {
				return err
			}
			whole[item.Sum] = true
		}
	}
	return nil
}
