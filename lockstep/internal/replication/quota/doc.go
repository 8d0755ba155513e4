// Package quota is what a player may cost its host, so that one player's flood or failure is nobody else's.
// It only counts and judges: the host carries that out.
//
//   - An [Allowance] bounds how fast a player sends.
//   - The [Backlog] bounds what waits for a tick.
//   - [Conduct] bounds the time that goes to inputs which fail or run away.
//   - A [Ration] bounds what one tick takes of a pile.
package quota
