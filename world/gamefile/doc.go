// Package gamefile reads a game from a .sql file, and from the files that it includes.
//
// A file is SQL, divided by directives such as "-- @system move"; the
// manual's page on game files lists them. It may be UTF-8 or UTF-16, with any
// line endings. The SQL itself is checked later, by [world.New].
//
// The result is an ordinary [world.Game], to which Go systems can be added.
package gamefile
