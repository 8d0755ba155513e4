//go:build windows || darwin

package clipboard

import (
	"errors"
	"syscall"

	"github.com/atotto/clipboard"
)

func write(text string) error { return clipboard.WriteAll(text) }

func read() (string, error) {
	text, err := clipboard.ReadAll()
	if errors.Is(err, syscall.Errno(0)) { // how Windows tells of a clipboard without text
		return "", nil
	}
	return text, err
}
