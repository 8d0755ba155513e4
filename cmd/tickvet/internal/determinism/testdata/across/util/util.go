package util // want package:"outlines"

import "example.com/games/across/deep"

func Stamp() int64   { return deep.Stamp() }
func Excused() int64 { return deep.Excused() }

func ExcusedHere() int64 {
	return deep.Stamp() //tickvet:ignore only for a log
}

type Counter struct{ n int }

func (c *Counter) Add() { c.n++ }

type Source interface{ Next() int64 }

type clock struct{}

func (clock) Next() int64 { return deep.Stamp() }

func NewSource() Source { return clock{} }

func Twice(run func()) {
	run()
	run()
}

func Times(x, y float64) float64 { return x * y }
func Plus(x, y float64) float64  { return x + y }

func AnyKey[K comparable, V any](m map[K]V) (key K) {
	for key = range m {
	}
	return key
}
