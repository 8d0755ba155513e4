package transport

import "github.com/tickbase/tickbase/proto"

// Pulse sends a host's sign of life to every client that it has admitted. Any goroutine may call it.
func (e *Endpoint) Pulse(pulse *proto.Pulse) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for link := range e.links {
		if link.admitted() {
			link.SendDatagram(proto.Encode(pulse))
		}
	}
}
