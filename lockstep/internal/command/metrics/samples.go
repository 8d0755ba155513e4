package metrics

import "github.com/prometheus/client_golang/prometheus"

// collector makes its samples anew for each scrape.
type collector func(samples)

// Describe lists nothing beforehand, which Prometheus calls unchecked.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (c collector) Collect(into chan<- prometheus.Metric) { c(into) }

// samples takes those of one scrape.
type samples chan<- prometheus.Metric

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(namespace+"_"+name, help, labels, nil)
}

func (s samples) gauge(name, help string, value float64) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, value)
}

func (s samples) flag(name, help string, set bool) {
	value := 0.0
	if set {
		value = 1
	}
	s.gauge(name, help, value)
}

func (s samples) counter(name, help string, value int64) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.CounterValue, float64(value))
}
