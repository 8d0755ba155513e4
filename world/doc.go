// Package world is a game's state and rules: a SQLite database, and the systems
// that change it once a tick.
//
// To define a game, fill in a [Game], or load one with package gamefile.
//
//   - A system is [SQL], [On] or [Go], and may run only [System.Every] Nth tick.
//   - A Go system loops over components with [Each] or [ParEach], optionally by
//     [Ctx.Turns], and changes the world with [Ctx.Spawn], [Ctx.SpawnMany], [Ctx.Add],
//     [Remove], [Ctx.Despawn] and [Ctx.Exec]. [EachBatch] gives it slices of columns.
//   - Anything may read with [Select], [Get] and [Scan], and find neighbours with [Nearby].
//   - A cache belongs in [Derive]; randomness comes from [Ctx.Rand]; maths that
//     is the same on every CPU is in package dmath.
//   - [DrawSQL] and [DrawGo] show the game. [BotSQL] and [BotGo] play it.
//   - [Game.Local], [UISQL], [UIGo], [FrameSQL] and [FrameGo] keep one player's own state.
//   - [Game.Assets] are its images, sounds and font. [AudioSQL] and [AudioGo] play the sounds.
//   - [Ctx.Print], [AssertSQL], [AssertGo] and [Test] help to get it right.
//   - [Game.Data], [MigrateSQL] and [MigrateGo] take saves to a new [Game.Version].
//
// Package lockstep runs a game between peers. To run one by hand, as in a unit
// test, use [New] and [World.Step]; [World.Prints], [World.Assert] and [World.Upgrade] serve such tests too.
// A main function that does without package cli or server may want [LimitMemory].
//
// # For sessions and checks
//
// Package lockstep reaches a world through these. A game needs none of them.
//
//   - [World.Try] runs a tick and takes it back, and names the inputs that fail in it.
//   - [World.Freeze] gives a [Frozen] snapshot, and [World.History] those of past ticks.
//     [World.TableHashes] and [Frozen.Compare] find where two differ.
//   - A [Local] holds a peer's own state, runs the game's UI and frame systems, and predicts.
//   - [World.SetGame], [World.SetLimits] and [World.ExecTest] change a world from outside.
//   - [Probe], [World.Costs], [World.ColumnUse], [World.Lint], [World.Size] and [World.Export] examine it.
//   - [SQLiteVersion] must be the same on every peer.
//
// # Components
//
// A component is a struct named as its table. That is a component table, made by
// CREATE VIRTUAL TABLE … USING component(…), which is by far the faster, or any table with the column
// entity_id INTEGER PRIMARY KEY. Each exported field is a column, also within an embedded struct. Names match in
// any case and with or without underscores; a tag `db:"name"` names a column and
// `db:"-"` skips a field. Fields are integers, floats, bool, string or []byte.
// NULL reads as the zero value, and stays NULL unless the field is changed.
// NaN is stored as NULL.
package world
