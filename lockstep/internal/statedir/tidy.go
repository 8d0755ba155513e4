package statedir

// What a folder deletes, and when.

import (
	"os"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/newfile"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

// removeDrafts clears away what killed hosts left.
func (f *Folder) removeDrafts() {
	entries, _ := os.ReadDir(f.Dir)
	for _, entry := range entries {
		final, isDraft := newfile.DraftOf(entry.Name())
		if _, ours := numberOf(final, recordingFormat); isDraft && ours {
			_ = os.Remove(f.path(entry.Name()))
		}
	}
}

// tidy deletes the oldest recordings. One that cannot be deleted now gets another try with the next file.
func (f *Folder) tidy(game string) {
	f.tidyMu.Lock()
	defer f.tidyMu.Unlock()
	paths, _ := f.Recordings()
	keepLast(maxRecordings, paths, game)
	keepLast(maxLost, f.lost(), game)
	if f.root != "" {
		trimSaves(f.root)
	}
}

func keepLast(count int, paths []string, game string) {
	for _, path := range paths[:max(len(paths)-count, 0)] {
		if isRecordingOf(path, game) {
			removeRecording(path)
		}
	}
}

// makeRoom deletes the oldest recording, if a newer one is whole. It reports whether it did.
func (f *Folder) makeRoom(game string) bool {
	f.tidyMu.Lock()
	defer f.tidyMu.Unlock()
	paths, _ := f.Recordings()
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isRecordingOf(path, game) })
	return len(paths) > 1 && slices.ContainsFunc(paths[1:], isWhole) && removeRecording(paths[0])
}

func isWhole(path string) bool {
	file, err := record.Open(path, world.Limits{})
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Verify() == nil
}

// isRecordingOf is false for a damaged file too, which may be all that is left of something.
func isRecordingOf(path, game string) bool {
	file, err := record.Open(path, world.Limits{})
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Offer.Name == game
}

func removeRecording(path string) (removed bool) {
	if os.Remove(path) != nil {
		return false
	}
	_ = os.Remove(path + newfile.JournalSuffix)
	return true
}
