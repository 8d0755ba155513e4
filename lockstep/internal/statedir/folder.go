// Package statedir keeps a host's key, port and latest recordings in a folder, so that the same command
// goes on after any kind of stop. It touches only files with names of its own.
package statedir

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/record"
)

const (
	lockName        = "tickbase.lock"
	keyName         = "host.key"
	portName        = "tickbase.port"
	recordingFormat = "state-%06d.tick"

	// A folder has maxRecordings files and a draft. Each has at most three snapshots and fileBytes more.
	maxRecordings = 3
	fileBytes     = 32 << 20
)

// Folder is a state folder that this process has locked. Close it when done.
type Folder struct {
	// Dir is the folder's path.
	Dir string

	lock      *flock.Flock
	fileBytes int
	// root is the folder of saves that this is one of; empty for a folder that the user named.
	root string
	// aside is nil unless a recording waits to be set aside.
	aside *move
	// tidying runs beside the recorder, since deleting a large file takes long.
	tidying sync.WaitGroup
	tidyMu  sync.Mutex
}

// Open makes the folder if it is missing, and locks it until Close or the end of the process.
func Open(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a state folder: to go on from a recording, use --resume %[1]s", dir)
	}
	absolute, err := filename.Abs(dir)
	if err == nil {
		err = os.MkdirAll(absolute, 0o700)
	}
	f := &Folder{Dir: absolute, lock: flock.New(filename.Join(absolute, lockName)), fileBytes: fileBytes}
	var locked bool
	if err == nil {
		locked, err = f.lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the state folder %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("the state folder %s is in use by another host: stop that one, or name another folder", dir)
	}
	return f, nil
}

// Close unlocks the folder. Close its recorder first.
func (f *Folder) Close() {
	f.tidying.Wait()
	if f.root != "" && !HasWorld(f.Dir) {
		f.remove()
	}
	_ = f.lock.Close()
}

func (f *Folder) path(name string) string { return filename.Join(f.Dir, name) }

// KeyFile is where the folder keeps a key.
func (f *Folder) KeyFile() string { return f.path(keyName) }

// Port is the one last given to KeepPort, or 0.
func (f *Folder) Port() int {
	text, _ := os.ReadFile(f.path(portName))
	port, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 16)
	if err != nil {
		return 0
	}
	return int(port)
}

// KeepPort remembers a port that the system chose. Call it before anyone has an invite with it.
func (f *Folder) KeepPort(port int) error {
	if port == f.Port() {
		return nil
	}
	return os.WriteFile(f.path(portName), fmt.Appendln(nil, port), 0o600)
}

// HasWorld reports whether a folder has a recording to go on from.
func HasWorld(dir string) bool { return Newest(dir) != "" }

// Newest is the path of a folder's last recording; empty if it has none.
func Newest(dir string) string {
	numbers, _ := listNumbered(dir, recordingFormat)
	if len(numbers) == 0 {
		return ""
	}
	return filename.Join(dir, fmt.Sprintf(recordingFormat, slices.Max(numbers)))
}

// Recordings are the paths of those in the folder, oldest first.
func (f *Folder) Recordings() ([]string, error) { return f.paths(recordingFormat) }

func (f *Folder) paths(format string) ([]string, error) {
	numbers, err := listNumbered(f.Dir, format)
	paths := make([]string, len(numbers))
	for i, number := range numbers {
		paths[i] = f.numbered(format, number)
	}
	return paths, err
}

func (f *Folder) numbered(format string, number int) string {
	return f.path(fmt.Sprintf(format, number))
}

func listNumbered(dir, format string) (numbers []int, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if number, ours := numberOf(entry.Name(), format); ours {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

func numberOf(name, format string) (number int, ours bool) {
	_, err := fmt.Sscanf(name, format, &number)
	return number, err == nil && number > 0 && name == fmt.Sprintf(format, number)
}

// Record starts the folder's next recording of a game. Each time that a new file opens, it deletes
// the oldest and calls onSaved. It calls onFail as [record.NewSeriesRecorder] does.
func (f *Folder) Record(game string, onSaved func(), onFail func(error)) (*record.Recorder, error) {
	numbers, err := listNumbered(f.Dir, recordingFormat)
	if err != nil {
		return nil, err
	}
	f.removeDrafts()
	last := slices.Max(append(numbers, 0))
	return record.NewSeriesRecorder(record.Series{
		FileBytes: f.fileBytes,
		Next: func() string {
			last++
			return f.numbered(recordingFormat, last)
		},
		Published: func() {
			f.moveAside()
			f.tidying.Go(func() { f.tidy(game) })
			onSaved()
		},
		MakeRoom: func() bool { return f.makeRoom(game) },
	}, onFail), nil
}
