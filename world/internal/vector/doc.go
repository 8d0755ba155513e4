// Package vector runs an UPDATE of a component as operations on whole columns.
//
// SQLite has prepared the statement already, so the parser only recognises or declines. The result is SQLite's,
// bit for bit, or else the statement steps aside, having changed nothing. So which way it ran never shows in a world.
//
// Each part of an expression that is the same for all rows is a scalar. One query asks SQLite for all of those,
// so literals, parameters, subqueries and tables of one row mean exactly what they mean to it.
//
//	update.go                  the clauses, and the SELECT that stands in when columns cannot
//	tokens.go, expression.go   the parser
//	plan.go, sources.go        which tables, scalars and operations a statement needs
//	compile.go, functions.go   from an expression to operations
//	value.go                   what each operation means for one value, as SQLite has it
//	kernels.go, reals.c        the same for a batch, where that is simple
//	evaluate.go, calls.go      an expression for a batch
//	run.go                     a statement
package vector
