package replication

import "regexp"

// faultPlace matches the start of a world.Error's text, up to and with its tick.
var faultPlace = regexp.MustCompile(`^.*?tick \d+: `)

// withoutPlace is the reason that the log gives for a rejected input, less the file, system and tick of a fault.
// The log holds a reason as one text, so this is the only place that takes it apart.
func withoutPlace(reason string) string { return faultPlace.ReplaceAllString(reason, "") }
