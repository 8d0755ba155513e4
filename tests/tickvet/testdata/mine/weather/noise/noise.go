// Package noise has a fault, and a line that is excused.
package noise

import (
	"fmt"
	"math/rand/v2"
	"time"
)

func Next() float64 {
	return rand.Float64()
}

func Log() {
	fmt.Println(time.Now()) //tickvet:ignore it is only printed
}
