package record

import (
	"database/sql"
	"errors"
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
