package display

import (
	"os"

	"github.com/ebitengine/purego"
)

// noX11Error is an [ErrNoDisplay] that says what to install.
type noX11Error struct{ cause error }

func (e noX11Error) Error() string {
	return "a window needs libX11, which is libx11-6 on Debian and Ubuntu (" + e.cause.Error() + ")"
}

func (noX11Error) Is(target error) bool { return target == ErrNoDisplay }

// whyNoMonitor finds out what Ebitengine does not tell.
func whyNoMonitor() error {
	if os.Getenv("DISPLAY") == "" {
		return ErrNoDisplay
	}
	if _, err := purego.Dlopen("libX11.so.6", purego.RTLD_LAZY); err != nil {
		return noX11Error{cause: err}
	}
	return ErrNoDisplay
}
