package store

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Hash is the hash of all rows and the schema, as of the last Rehash.
func (s *Store) Hash() uint64 { return s.hash }

// Rehash brings the hash up to date, also in mid-transaction.
func (s *Store) Rehash() error {
	if s.Conn.InTransaction() {
		if err := s.Flush(); err != nil {
			return err
		}
	}
	changed := s.Conn.Changed()
	switch {
	case s.tracker == nil:
		s.tracker = btree.NewTracker(s.Conn.Image(), s.schema.roots)
	case len(changed) == 0 && !s.hasComponents():
		return nil
	case len(changed) > 0:
		s.tracker.Update(s.Conn.Image(), changed)
	}
	s.Conn.ForgetChanges()
	// The schema's hash covers the tables' names, and so their order here.
	s.hashScratch = binary.LittleEndian.AppendUint64(s.hashScratch[:0], s.schema.sum)
	s.sums = s.schema.componentHashes(append(s.sums[:0], s.tracker.Sums()...))
	for _, sum := range s.sums {
		s.hashScratch = binary.LittleEndian.AppendUint64(s.hashScratch, sum)
	}
	s.hash = xxh3.Hash(s.hashScratch)
	return nil
}

// Flush brings the image up to date in mid-transaction, all but page 1.
func (s *Store) Flush() error {
	// An R*Tree holds a page open until the next savepoint, and an open page is not flushed.
	if s.schema.hasRTree {
		if err := s.Exec(s.CachedOwn("SAVEPOINT tickbase; RELEASE tickbase"), nil); err != nil {
			return err
		}
	}
	return s.Conn.Flush()
}

// Tables is the hash of each table, as of the last Rehash.
func (s *Store) Tables() map[string]uint64 { return s.schema.tableHashes(s.sums) }

func (sc *schema) tableHashes(sums []uint64) map[string]uint64 {
	hashes := map[string]uint64{SchemaTable: sc.sum}
	for i, name := range sc.stored {
		hashes[name] = sums[i]
	}
	for i, t := range sc.components {
		hashes[t.Name] = sums[len(sc.stored)+i]
	}
	return hashes
}

// HashOf is a current hash of the schema and the named tables alone.
func (s *Store) HashOf(tables []string) (uint64, error) {
	if err := s.Rehash(); err != nil {
		return 0, err
	}
	sums := binary.LittleEndian.AppendUint64(s.hashScratch[:0], s.schema.sum)
	for _, table := range tables {
		o := s.schema.byName[sqltext.Fold(table)]
		if o.kind != "table" {
			return 0, fmt.Errorf("no such table: %s", table)
		}
		if t := s.Component(sqltext.Fold(table)); t != nil {
			sums = binary.LittleEndian.AppendUint64(sums, t.Hash())
			continue
		}
		for i, name := range s.schema.stored {
			// An R*Tree keeps its rows in tables named after it.
			if name == o.name || o.virtual() && strings.HasPrefix(name, o.name+"_") {
				sums = binary.LittleEndian.AppendUint64(sums, s.tracker.Sums()[i])
			}
		}
	}
	s.hashScratch = sums
	return xxh3.Hash(sums), nil
}
