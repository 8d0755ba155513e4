package record

import "cmp"

// Series makes a recorder go from file to file. Its functions are called on the recorder's goroutine.
type Series struct {
	// FileBytes is how much a file may grow after its first snapshot.
	FileBytes int
	// Next names a new file.
	Next func() string
	// Published says that the newest file now opens, and so needs no older one.
	Published func()
	// MakeRoom is called after a write found the disk full. It reports whether it deleted something.
	MakeRoom func() bool
}

// files are those that a recorder has open.
type files struct {
	// series is nil for a recorder of one file.
	series *Series
	// current is nil before a series' first snapshot, and after a failure.
	current *writer
	// outgoing is the file before. It still gets the log until the current one opens, so a kill in between loses nothing.
	outgoing *writer
}

// progress is how far the disk has got.
type progress struct {
	// logBytes and worldBytes wait to be written.
	logBytes, worldBytes int
	// packedBytes is the size of the last world written.
	packedBytes int
	// fileFull asks for a snapshot, to start the next file with.
	fileFull bool
	// lockedOut asks for one too, and at once, since nothing reaches the disk.
	lockedOut bool
}

func (f *files) progress() progress {
	w := f.current
	if w == nil {
		return progress{}
	}
	return progress{
		logBytes: w.backlogBytes, worldBytes: w.waitingWorldBytes(), packedBytes: w.packedBytes,
		fileFull: f.wouldOverflow(0), lockedOut: f.lockedOut(),
	}
}

// lockedOut reports whether another program keeps a series from its file.
func (f *files) lockedOut() bool { return f.series != nil && f.current.published && f.current.locked }

func (f *files) wouldOverflow(bytes int) bool {
	return f.series != nil && f.current.published && f.current.grownBytes+bytes > f.series.FileBytes
}

// idle reports whether all is on the disk.
func (f *files) idle() bool {
	return f.current == nil || len(f.current.backlog) == 0 && len(f.current.worlds) == 0
}

// holdsTheLog reports whether a file that opens has every entry so far. A snapshot may still be on its way.
func (f *files) holdsTheLog() bool {
	holds := func(w *writer) bool { return w != nil && w.published && len(w.backlog) == 0 }
	return holds(f.current) || holds(f.outgoing)
}

func (f *files) addPiece(p piece) {
	for _, w := range []*writer{f.outgoing, f.current} {
		if w != nil {
			w.addPiece(p)
		}
	}
}

func (f *files) addSnapshot(s *newSnapshot) error {
	if f.current == nil || f.lockedOut() || !s.interim && len(f.current.worlds) == 0 && f.wouldOverflow(f.current.packedBytes) {
		next, err := newWriter(f.series.Next())
		if err != nil {
			return err
		}
		f.outgoing, f.current = f.current, next
		if f.outgoing != nil {
			f.outgoing.retire()
		}
	}
	if !s.continues { // the entries to come do not follow the outgoing file's
		f.closeOutgoing()
	}
	f.current.addSnapshot(s)
	return nil
}

func (f *files) nextPart() <-chan part {
	if f.current == nil {
		return nil
	}
	return f.current.nextPart()
}

// commit publishes the current file as soon as it has a world.
func (f *files) commit() error {
	if f.current == nil {
		return nil
	}
	var outgoingErr error
	if f.outgoing != nil {
		outgoingErr = f.outgoing.commit()
	}
	if isBusy(outgoingErr) { // its reader must not hold up the file that replaces it
		outgoingErr = nil
	}
	err := cmp.Or(outgoingErr, f.current.commit())
	if err != nil || f.current.published || f.current.packedBytes == 0 {
		return err
	}
	if err := f.current.publish(); err != nil {
		return err
	}
	f.closeOutgoing()
	if f.series != nil {
		f.series.Published()
	}
	return nil
}

func (f *files) closeOutgoing() {
	if f.outgoing != nil {
		_ = f.outgoing.commit() // the current file has all that this one may miss
		f.outgoing.close()
		f.outgoing = nil
	}
}

func (f *files) close() {
	f.closeOutgoing()
	if f.current != nil {
		f.current.close()
		f.current = nil
	}
}
