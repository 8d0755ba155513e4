// Package dmath is floating-point maths that gives the same bits on every CPU,
// and the same bits as the SQL functions of the same names. SQL's ceiling is [Ceil],
// its power is [Pow], and its log with one argument is [Log10].
//
// Go's math.Sin, math.Exp and their kin differ between CPUs, and so does any
// x + v*d, which the compiler may fuse into one instruction. In a system, use
// this package and write x + float64(v*d), or [MulAdd].
// So does int64(x) where x is too large or NaN: write [Int].
//
// Where there is no answer the result is NaN, which SQL shows as NULL.
// All functions are safe for concurrent use.
package dmath
