package store

import (
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func checkSize(bytes, maxBytes int64) error {
	if bytes > maxBytes {
		return fmt.Errorf("%w: a world of %d bytes, where %d are allowed", ErrFull, bytes, maxBytes)
	}
	return nil
}

// SetMaxBytes changes how far the database may grow.
func (s *Store) SetMaxBytes(maxBytes int64) error {
	if err := checkSize(int64(len(s.Conn.Image())), maxBytes); err != nil {
		return err
	}
	if _, err := s.Trusted(fmt.Sprint("PRAGMA max_page_count = ", maxBytes/sqlite.PageSize)); err != nil {
		return err
	}
	s.maxBytes = maxBytes
	return nil
}
