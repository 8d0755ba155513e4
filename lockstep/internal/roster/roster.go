// Package roster counts the peers of a status, so that all who report them agree.
package roster

import "github.com/tickbase/tickbase/lockstep/event"

// Count is the number of peers that match.
func Count(peers []event.Peer, matches func(event.Peer) bool) (count int) {
	for _, peer := range peers {
		if matches(peer) {
			count++
		}
	}
	return count
}

// Players counts those with a seat, also if they are silent or still loading.
func Players(peers []event.Peer) int {
	return Count(peers, func(peer event.Peer) bool { return peer.Player != 0 })
}
