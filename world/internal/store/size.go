package store

import (
	"fmt"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func checkSize(bytes, maxBytes int64) error {
	if bytes > maxBytes {
		return fmt.Errorf("%w: a world of %d bytes, where %d are allowed", ErrFull, bytes, maxBytes)
	}
	return nil
}

// Size is that of the file and the components, between transactions. A snapshot is no larger, but for its last few bytes.
func (s *Store) Size() int64 { return int64(len(s.Conn.Image())) + s.componentBytes() }

func (s *Store) componentBytes() int64 {
	if !s.hasComponents() {
		return 0
	}
	return wholePages(columns.EncodedBytes(len(s.schema.components), s.columns.Bytes()))
}

// checkRoom holds the file and the components together to the limit. While they grow, each stops only at the whole of it.
func (s *Store) checkRoom() error {
	if !s.hasComponents() {
		return nil
	}
	rows, err := s.Trusted("PRAGMA page_count")
	if err != nil {
		return err
	}
	if rows.Row(0)[0].Int()*sqlite.PageSize+s.componentBytes() > s.maxBytes {
		return fmt.Errorf("%w: the world would grow past %d bytes", ErrFull, s.maxBytes)
	}
	return nil
}

// SetMaxBytes changes how far the database may grow.
func (s *Store) SetMaxBytes(maxBytes int64) error {
	if err := checkSize(s.Size(), maxBytes); err != nil {
		return err
	}
	if _, err := s.Trusted(fmt.Sprint("PRAGMA max_page_count = ", maxBytes/sqlite.PageSize)); err != nil {
		return err
	}
	s.maxBytes = maxBytes
	s.columns.SetMaxBytes(maxBytes)
	return nil
}
