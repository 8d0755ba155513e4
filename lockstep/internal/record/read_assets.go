package record

import (
	"database/sql"
	"errors"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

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
	a, err := item.WithContent(data)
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
