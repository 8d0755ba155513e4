package event

// Found is a session that its host announces on the local network. Anyone there can announce anything.
type Found struct {
	Game string `json:"game"`
	// Name is the host's.
	Name string `json:"name"`
	// Addr is an IP address and a port.
	Addr    string `json:"addr"`
	Players int    `json:"players"`
	// Open means that Addr is enough to join. Any other session takes its invite.
	Open bool `json:"open"`
}

// Kind is "found".
func (Found) Kind() string { return "found" }
