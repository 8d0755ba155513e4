package record

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world/asset"
)

// Verify holds the states, the log and the worlds to their checksums. It unpacks no world and runs no tick.
// It fails on format 1, whose worlds have none.
func (f *File) Verify() error {
	for _, s := range f.segments {
		if _, err := f.state(s); err != nil {
			return err
		}
	}
	return f.explain(f.eachRow("SELECT checksum, entries FROM log UNION ALL SELECT checksum, bytes FROM part", func(row *sql.Rows) error {
		var sum int64
		var data sql.RawBytes
		err := row.Scan(&sum, &data)
		if err == nil && sum != checksum(data) {
			err = errors.New("a row fails its checksum")
		}
		return err
	}))
}

// CheckSnapshots reads every snapshot, which a replay does only at the start and after a gap.
func (f *File) CheckSnapshots() error {
	for _, s := range f.segments {
		_, err := f.state(s)
		if err == nil {
			_, err = f.snapshot(s)
		}
		if err != nil && !errors.Is(err, errNoWorld) {
			return fmt.Errorf("%w, at tick %d", err, s.first)
		}
	}
	return nil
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
