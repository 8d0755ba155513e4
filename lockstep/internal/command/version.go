package command

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
)

func version() string {
	release := "devel"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/tickbase/tickbase" && strings.HasPrefix(module.Version, "v") && module.Replace == nil {
				release = module.Version
			}
		}
	}
	const format = "tickbase %s (protocol %d, recording format %d, SQLite %s)"
	return fmt.Sprintf(format, release, proto.Version, stored.Version, world.SQLiteVersion())
}
