// Package clipboard copies and pastes text. It needs no library to build, and no other program to run but macOS's own.
package clipboard

import "errors"

// maxBytes is the longest text that can be pasted.
const maxBytes = 64 << 10

var (
	errNoText  = errors.New("the clipboard holds no text")
	errTooLong = errors.New("the text in the clipboard is too long")
)

// Board is a clipboard.
type Board interface {
	Copy(text string) error
	Paste() (string, error)
}

// System is the desktop's.
type System struct{}

// Copy replaces what the clipboard holds.
func (System) Copy(text string) error { return write(text) }

// Paste returns a text that is not empty, or says why there is none.
func (System) Paste() (string, error) {
	text, err := read()
	switch {
	case err != nil:
		return "", err
	case text == "":
		return "", errNoText
	case len(text) > maxBytes:
		return "", errTooLong
	}
	return text, nil
}
