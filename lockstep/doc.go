// Package lockstep plays a [world.Game] between peers.
//
// [Host] starts a session and [Join] enters one. Both return a [Session], and a
// host that does not listen is solo play. Every peer runs every tick itself;
// only inputs and hashes cross the network.
//
//   - To play: [Session.Send] and [Session.Point].
//   - To set the clock: [Session.Pause], [Session.Resume], [Session.Step] and [Session.SetSpeed].
//   - To draw: [Session.Frame]. To query: [Session.View].
//   - To follow what happens: [Options.OnEvent] and [Session.Status].
//   - To keep a session: [Options.State], [Options.Record], [Session.Save] and [Options.Resume].
//   - To change a .sql game while it runs: [Session.Reload]. To see into it: [Options.Debug].
//   - To outlive the host: [Options.Succession], [Session.Handover] and [Session.Takeover].
//   - To end: [Session.Close] or [Session.End], or [Session.Wait] for the host to.
//
// Package cli wraps all this as commands, package window draws it, and package
// check proves a game deterministic.
package lockstep
