package testkit

import (
	"maps"
	"slices"
	"strconv"
)

// GameServer is the record that Agones keeps of one server.
type GameServer struct {
	State       string
	Address     string
	Ports       []GamePort
	Annotations map[string]string
	Counters    map[string]Counter
}

// GamePort is a public port of a [GameServer].
type GamePort struct {
	Name string `json:"name"`
	Port int    `json:"port"`
}

// Counter is a count that the spec of a [GameServer] declares.
type Counter struct {
	Count    int64 `json:"count,string"`
	Capacity int64 `json:"capacity,string"`
}

// Invite is what an allocation would be answered with.
func (g GameServer) Invite() string { return g.Annotations[sdkPrefix+"invite"] }

// Players is the count of that name.
func (g GameServer) Players() int64 { return g.Counters["players"].Count }

func (g GameServer) clone() GameServer {
	g.Ports, g.Annotations, g.Counters = slices.Clone(g.Ports), maps.Clone(g.Annotations), maps.Clone(g.Counters)
	return g
}

// asJSON has the shape of the message GameServer in Agones's sdk.proto.
func (g GameServer) asJSON(version int) map[string]any {
	meta := map[string]any{
		"name": "stand-in", "namespace": "default", "resource_version": strconv.Itoa(version), "generation": strconv.Itoa(version),
		"creation_timestamp": "1700000000", "deletion_timestamp": "0", "annotations": g.Annotations, "labels": map[string]string{},
	}
	health := map[string]any{"disabled": false, "period_seconds": 5, "failure_threshold": 3, "initial_delay_seconds": 5}
	status := map[string]any{"state": g.State, "address": g.Address, "ports": g.Ports, "players": nil, "counters": g.Counters}
	return map[string]any{"object_meta": meta, "spec": map[string]any{"health": health}, "status": status}
}
