package store

import (
	"bytes"
	"io"
	"slices"
	"weak"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

type page = [sqlite.PageSize]byte

// pageOf shows a page of an image in place, counting from 0.
func pageOf(image []byte, i int) *page { return (*page)(image[i*sqlite.PageSize:]) }

// Frozen is a snapshot's bytes as pages that never change, so that snapshots can have pages in common.
// Any goroutine may use it.
type Frozen struct {
	pages []*page
	// tail follows the last whole page. In a sound snapshot it ends with the seed.
	tail []byte
}

// frozenAt is a snapshot of this store, with the size of its image and the count of writes that this had seen.
// The pointer is weak, so a snapshot costs nothing once its last user has let go.
type frozenAt struct {
	snapshot weak.Pointer[Frozen]
	size     int
	writes   int64
}

func (s *Store) shareWith(f *Frozen, size int, writes int64) {
	s.frozen = append(s.frozen, frozenAt{snapshot: weak.Make(f), size: size, writes: writes})
}

// Freeze is Snapshot, but copies only the pages that no earlier Frozen of this store still holds.
func (s *Store) Freeze() *Frozen {
	return s.freeze(len(s.Conn.Image()), s.Conn.Writes(), nil, columns.Present(s.schema.components))
}

// freeze takes the image as it was after some count of writes: of that size, and with old in place of the pages written since.
func (s *Store) freeze(size int, writes int64, old map[int]*page, components columns.Content) *Frozen {
	f := &Frozen{pages: make([]*page, size/sqlite.PageSize)}
	s.frozen = slices.DeleteFunc(s.frozen, func(at frozenAt) bool { return at.snapshot.Value() == nil })
	missing := make([]int, len(f.pages))
	for i := range missing {
		missing[i] = i
	}
	var newest *Frozen
	for _, at := range slices.Backward(s.frozen) {
		earlier := at.snapshot.Value()
		if newest == nil {
			newest = earlier
		}
		missing = slices.DeleteFunc(missing, func(i int) bool {
			if i*sqlite.PageSize < at.size && s.Conn.LastWrite(i) <= min(writes, at.writes) {
				f.pages[i] = earlier.page(i)
			}
			return f.pages[i] != nil
		})
	}
	for _, i := range missing {
		content := old[i]
		if content == nil {
			content = pageOf(s.Conn.Image(), i)
		}
		f.pages[i] = newest.shareOrCopy(i, content)
	}
	s.writeRest(pager{to: f, like: newest}, size, components)
	s.shareWith(f, size, writes)
	return f
}

// page is nil if f is, or has no such page.
func (f *Frozen) page(i int) *page {
	if f == nil || i >= len(f.pages) {
		return nil
	}
	return f.pages[i]
}

// shareOrCopy returns f's own page if that has the content, and else a copy.
func (f *Frozen) shareOrCopy(i int, content *page) *page {
	if own := f.page(i); own != nil && *own == *content {
		return own
	}
	return (*page)(bytes.Clone(content[:]))
}

// pager adds to a Frozen that is being made. It takes memory only for the pages that differ from those of like, which may be nil.
type pager struct{ to, like *Frozen }

func (p pager) Write(data []byte) (int, error) {
	f := p.to
	for rest := data; len(rest) > 0; {
		taken := min(len(rest), sqlite.PageSize-len(f.tail))
		f.tail, rest = append(f.tail, rest[:taken]...), rest[taken:]
		if len(f.tail) == sqlite.PageSize {
			f.pages, f.tail = append(f.pages, p.like.shareOrCopy(len(f.pages), (*page)(f.tail))), f.tail[:0]
		}
	}
	return len(data), nil
}

// ReadFrozen reads to the end, and takes memory only for the pages that have arrived and differ from those of like, which may be nil.
func ReadFrozen(from io.Reader, like *Frozen) (*Frozen, error) {
	f := &Frozen{}
	if _, err := io.Copy(pager{to: f, like: like}, from); err != nil {
		return nil, err
	}
	return f, nil
}

// Size is the number of bytes.
func (f *Frozen) Size() int64 { return int64(len(f.pages))*sqlite.PageSize + int64(len(f.tail)) }

// SizeBeyond is the part of Size that is not shared with another, which may be nil.
func (f *Frozen) SizeBeyond(other *Frozen) int64 {
	size := f.Size()
	for i, own := range f.pages {
		if own == other.page(i) {
			size -= sqlite.PageSize
		}
	}
	return size
}

// ReadAt implements [io.ReaderAt].
func (f *Frozen) ReadAt(into []byte, offset int64) (n int, err error) {
	for n < len(into) {
		at := offset + int64(n)
		if at < 0 || at >= f.Size() {
			return n, io.EOF
		}
		piece := f.tail
		if whole := f.page(int(at / sqlite.PageSize)); whole != nil {
			piece = whole[:]
		}
		n += copy(into[n:], piece[at%sqlite.PageSize:])
	}
	return n, nil
}
