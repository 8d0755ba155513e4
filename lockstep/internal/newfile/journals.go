package newfile

// SQLite takes NAME-journal and NAME-wal for its own whenever it opens NAME, whatever they hold.

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
)

// JournalSuffix ends the name of the file that SQLite keeps beside a database during a commit.
const JournalSuffix = "-journal"

var journalSuffixes = []string{JournalSuffix, "-wal"}

// checkJournalNames fails if a new database of this name would cost the user a file.
func checkJournalNames(path string) error {
	for _, suffix := range journalSuffixes {
		info, err := os.Lstat(path + suffix)
		if err == nil && (!info.Mode().IsRegular() || !isJournal(path+suffix)) {
			return fmt.Errorf("SQLite would take %s for its own file, and delete it: choose another name", path+suffix)
		}
	}
	return nil
}

// isJournal goes by the headers in https://sqlite.org/fileformat2.html. A writer that was killed early leaves an empty one.
func isJournal(path string) bool {
	const (
		journalMagic = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"
		walMagic     = "\x37\x7f\x06"
		pageSizeAt   = 24
		minPageSize  = 512
	)
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, pageSizeAt+4)
	if _, err := io.ReadFull(file, header); err != nil {
		return err == io.EOF
	}
	if bytes.HasPrefix(header, []byte(journalMagic)) || bytes.HasPrefix(header, []byte(walMagic)) {
		return true
	}
	// Until a journal is synced, it has zeros for its magic.
	pageSize := binary.BigEndian.Uint32(header[pageSizeAt:])
	return bytes.HasPrefix(header, make([]byte, len(journalMagic))) && pageSize >= minPageSize && pageSize&(pageSize-1) == 0
}
