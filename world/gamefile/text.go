package gamefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/tickbase/tickbase/world"
)

// MaxBytes is the size of the largest game file.
const MaxBytes = 4 << 20

// Load reads the game in a file.
func Load(path string) (world.Game, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
		err = errors.Join(err, file.Close())
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return world.Game{}, &world.Error{File: path, Err: cause.Err}
	}
	return Parse(path, data)
}

// decode turns a file as people save it into UTF-8 with LF line endings.
// On failure it returns the line at fault, if there is one.
func decode(data []byte) (text string, line int, err error) {
	if order, wide := byteOrder(data); wide && len(data) <= MaxBytes {
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return "", 0, fmt.Errorf("damaged UTF-16: %w", err)
		}
	}
	if len(data) > MaxBytes {
		return "", 0, fmt.Errorf("a game file may have at most %d MiB: generate large data in the setup instead", MaxBytes>>20)
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(data))
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x1a") // a byte order mark, and DOS's end mark
	for i, content := range strings.Split(text, "\n") {
		if strings.Contains(content, "\x00") {
			return "", i + 1, errors.New("this is not a text file")
		}
		if !utf8.ValidString(content) {
			return "", i + 1, errors.New("this line is not UTF-8: save the file as UTF-8")
		}
	}
	return text, 0, nil
}

// byteOrder recognises UTF-16 by its mark, or by the NUL in its first character.
func byteOrder(data []byte) (order unicode.Endianness, wide bool) {
	switch {
	case len(data) < 2:
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}) || data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}) || data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return order, false
}
