// Package weather stands between the game and its fault.
package weather

import (
	"math"

	"example.com/mine/weather/noise"
)

var Tides = tides()

func tides() (heights [12]float64) {
	for hour := range heights {
		heights[hour] = math.Sin(float64(hour))
	}
	return heights
}

func Wind() float64 { return noise.Next() }

func Log() { noise.Log() }
