// Package columns keeps component tables outside SQLite's pages, and shows them to SQL as virtual tables.
//
//   - A chunk holds the rows of one range of 4,096 ids, packed in order of id. So the layout depends on the
//     content alone, and tables with the same ids in a chunk join by position.
//   - A lane is one array of a chunk: the ids, a column's values, or which values of an INTEGER column are NULL.
//   - A block is a lane's memory. Chunks share blocks, and a write copies the one that it changes.
//   - The journal lists the chunks that a transaction has replaced. They are its undo, and later the history.
//   - A draft is a changed copy of a chunk that is in no table yet. A [Pass] makes them, on any number of cores.
//
// What SQL calls for each row is in C, since a call into Go costs more than the row.
// One goroutine at a time may use a Store, except as [Pass] says.
package columns
