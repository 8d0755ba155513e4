package testkit

import (
	"testing"
	"time"
)

// Timed makes a function report how long it took.
func Timed(work func()) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}
}

// Compare benchmarks a subject against its baseline. They take turns, so that
// both meet the same machine. Each returns its own time, for the given number of units.
func Compare(b *testing.B, units int, unit string, subject, baseline func() time.Duration) {
	var subjectTime, baselineTime time.Duration
	for b.Loop() {
		subjectTime += subject()
		baselineTime += baseline()
	}
	per := float64(b.N * units)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(subjectTime)/per, "ns/"+unit)
	b.ReportMetric(float64(baselineTime)/per, "baseline-ns/"+unit)
	if ratio := float64(subjectTime) / float64(baselineTime); ratio < 0.8 {
		b.ReportMetric(1/ratio, "x-faster")
	} else {
		b.ReportMetric(ratio, "x-the-time")
	}
}
