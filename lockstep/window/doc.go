// Package window shows a session or a recording with Ebitengine.
//
//   - To host or join in a window, call [Play].
//   - To watch a recording, call [Replay].
//   - For a menu that does both in turn, set Menu in the App of package cli.
//   - To paint a game with Ebitengine's own calls, set [Options].Draw. Its Under and Over leave some shapes to the window.
//
// The window paints the game's shapes, turns its bindings into inputs, and adds
// the clock's controls, the players, plots and an inspector. It reads only copies
// of the world, so no frame waits for a tick and no tick for a frame.
//
// Ebitengine opens one window in the life of a process, from the main goroutine.
package window
