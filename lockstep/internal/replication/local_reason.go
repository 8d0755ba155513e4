package replication

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tickbase/tickbase/world"
)

// forOthers words a fault for peers and recordings. It leaves out the folder of an absolute path, which may name the host's user.
func forOthers(err error, w *world.World) string {
	fault, isFault := errors.AsType[*world.Error](err)
	if !isFault || !filepath.IsAbs(fault.File) {
		return err.Error()
	}
	folder, _ := filepath.Split(w.Game().File)
	return strings.Replace(err.Error(), fault.File, strings.TrimPrefix(fault.File, folder), 1)
}

// faultPlace matches the start of a world.Error's text, up to and with its tick.
var faultPlace = regexp.MustCompile(`^.*?tick \d+: `)

// withoutPlace is the reason that the log gives for a rejected input, less the file, system and tick of a fault.
// The log holds a reason as one text, so this is the only place that takes it apart.
func withoutPlace(reason string) string { return faultPlace.ReplaceAllString(reason, "") }
