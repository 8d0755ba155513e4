// Package weather stands between the game and its fault.
package weather

import "example.com/mine/weather/noise"

func Wind() float64 { return noise.Next() }

func Log() { noise.Log() }
