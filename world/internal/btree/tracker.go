package btree

import "slices"

// page is what the tracker last saw on one b-tree page.
type page struct {
	owner    int // index of its table, plus one; 0 if no table holds it
	parent   uint32
	holder   uint32 // the b-tree page whose row last overflowed onto this one
	sum      uint64
	children []uint32

	// The last update in which the page was written, lay above a written page, and was reached.
	written, above, reached uint64
}

// Tracker keeps a hash of every table of one image, under one schema, at a cost
// that follows the pages that changed. A table's hash is the sum of its rows'
// hashes, so it does not depend on which page holds a row.
type Tracker struct {
	roots  []uint32
	sums   []uint64
	pages  []page
	update uint64 // counts the calls of Update

	// Used during one update.
	image   []byte
	orphans []uint32 // the former children of pages that were read again
	row     []byte
}

// NewTracker hashes, from scratch, the tables with the given root pages.
func NewTracker(image []byte, roots []uint32) *Tracker {
	t := &Tracker{roots: roots, sums: make([]uint64, len(roots))}
	t.Update(image, nil)
	return t
}

// Sums shows the hash of each table, in the order of the roots.
func (t *Tracker) Sums() []uint64 { return t.sums }

// Update brings the sums up to date after the given pages were written.
func (t *Tracker) Update(image []byte, written []uint32) {
	t.image = image
	t.update++
	if missing := len(image)/pageSize + 1 - len(t.pages); missing > 0 {
		t.pages = slices.Grow(t.pages, missing)[:len(t.pages)+missing]
	}
	for _, n := range written {
		if int(n) < len(t.pages) {
			t.markWritten(n)
			t.markWritten(t.pages[n].holder) // an overflow page can change alone
		}
	}
	for i, root := range t.roots {
		t.visit(root, i+1, 0)
	}
	// A mass delete frees pages without writing them: they are just no longer reached.
	for _, n := range t.orphans {
		t.release(n)
	}
	t.orphans = t.orphans[:0]
	t.image = nil
}

func (t *Tracker) markWritten(n uint32) {
	if t.pages[n].owner == 0 {
		return
	}
	t.pages[n].written = t.update
	for ; n != 0 && t.pages[n].above != t.update; n = t.pages[n].parent {
		t.pages[n].above = t.update
	}
}

// visit reads a page again if it was written or is new to its table, and goes down only where something changed.
func (t *Tracker) visit(n uint32, owner int, parent uint32) {
	p := &t.pages[n]
	p.reached, p.parent = t.update, parent
	switch {
	case p.owner != owner || p.written == t.update:
		if p.owner != 0 {
			t.sums[p.owner-1] -= p.sum
			t.orphans = append(t.orphans, p.children...)
		}
		p.owner = owner
		p.sum, p.children = t.read(n, p.children[:0])
		t.sums[owner-1] += p.sum
	case p.above != t.update:
		return
	}
	for _, child := range p.children {
		t.visit(child, owner, n)
	}
}

// release takes a page that this update did not reach, and those below it, out of its table's sum.
func (t *Tracker) release(n uint32) {
	p := &t.pages[n]
	if p.owner == 0 || p.reached == t.update {
		return
	}
	t.sums[p.owner-1] -= p.sum
	p.owner = 0
	for _, child := range p.children {
		t.release(child)
	}
}
