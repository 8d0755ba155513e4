// Package record writes and reads recordings: a session's log with every hash,
// and snapshots to seek by, in one SQLite file. A save and a desync dump are
// short recordings. docs/formats.md describes the file.
//
// A file's name says which job it is part of:
//
//	format    the tables of each format
//	write     one file, a commit at a time; [Save]
//	recorder  a [Recorder], which feeds that from a session without holding it up, and goes from file to file
//	read      a [File]: its outline, log, hashes, snapshots, games and assets, and what counts as damage
//	play      a [Player], which runs that on a replica
//	resume    [Resume], which finds the last whole moment among a session's files, and the game to go on with
package record
