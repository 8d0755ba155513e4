// Package dmath has the signatures of the real one.
package dmath

func Int(x float64) int64            { return int64(x) }
func MulAdd(a, b, c float64) float64 { return float64(a*b) + c }
func Sin(x float64) float64          { return x }
func Sqrt(x float64) float64         { return x }
func Floor(x float64) float64        { return x }
func Log(base, x float64) float64    { return x }
func Log2(x float64) float64         { return x }
func Acos(x float64) float64         { return x }
func Tanh(x float64) float64         { return x }
func Degrees(x float64) float64      { return x }
