package gamefile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errTooLarge = fmt.Errorf("a game's files may have at most %d MiB: generate large data in the setup instead", MaxBytes>>20)

// lineEnds makes every system's checkout the same game. CR CR LF is a CRLF file that was converted twice.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// decode turns a file as people save it into UTF-8 with LF line endings.
// On failure it returns the line at fault, if there is one.
//
// What it does beyond the decoding stays because files that load with a
// released version need it, and must remain the same game.
func decode(data []byte) (text string, line int, err error) {
	if len(data) > MaxBytes {
		return "", 0, errTooLarge
	}
	text, _, err = transform.String(unicode.BOMOverride(unmarked(data)), string(data))
	if err != nil {
		return "", 0, err
	}
	if len(text) > MaxBytes { // UTF-16 can grow, and a joiner must be able to parse the text in its turn
		return "", 0, errTooLarge
	}
	text = lineEnds.Replace(text)
	text = strings.TrimLeft(text, "\ufeff") // a tool that converts a file may put its mark before the old one
	text = strings.TrimRight(text, "\x1a")  // Windows' copy command ends joined files with Ctrl-Z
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

// unmarked is the decoder for a file without a byte order mark.
// A game starts with an ASCII character, which in UTF-16 has one NUL byte.
func unmarked(data []byte) transform.Transformer {
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop // the decoder of UTF-8 would replace bad bytes, which must be an error
}
