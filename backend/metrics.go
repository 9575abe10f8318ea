package backend

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"cmend/backend/work"
)

type metrics struct {
	registry       *prometheus.Registry
	requests       *prometheus.CounterVec
	requestSeconds *prometheus.HistogramVec
	repairs        *prometheus.CounterVec
	repairSeconds  *prometheus.HistogramVec
	runs           *prometheus.CounterVec
	runSeconds     *prometheus.HistogramVec
	lookups        *prometheus.CounterVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	buckets := prometheus.ExponentialBuckets(0.002, 2, 16) // 2 ms to 66 s
	return &metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "cmend_http_requests_total", Help: "HTTP requests answered.",
		}, []string{"route", "code"}),
		requestSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "cmend_http_request_duration_seconds", Help: "Time to answer an HTTP request.", Buckets: buckets,
		}, []string{"route"}),
		repairs: with.NewCounterVec(prometheus.CounterOpts{
			Name: "cmend_repairs_total", Help: "Programs received to be repaired, over HTTP or a websocket.",
		}, []string{"checker", "outcome"}),
		repairSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "cmend_repair_duration_seconds", Help: "Time to answer a program, its wait included.", Buckets: buckets,
		}, []string{"checker"}),
		runs: with.NewCounterVec(prometheus.CounterOpts{
			Name: "cmend_runs_total", Help: "Programs received to be run or tested, over HTTP or a websocket.",
		}, []string{"job", "outcome"}),
		runSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "cmend_run_duration_seconds", Help: "Time to run or test a program, its wait included.", Buckets: buckets,
		}, []string{"job"}),
		lookups: with.NewCounterVec(prometheus.CounterOpts{
			Name: "cmend_cache_lookups_total", Help: "Jobs by where their answer came from: hit, shared with an equal one at work, or miss.",
		}, []string{"result"}),
	}
}

// gauge adds a figure that is read when it is asked for.
func (m *metrics) gauge(name, help string, labels prometheus.Labels, read func() int) {
	options := prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}
	m.registry.MustRegister(prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) }))
}

// job counts and times one that has ended.
func (m *metrics) job(lane work.Lane, result work.Result, took time.Duration) {
	counts, seconds, label := m.runs, m.runSeconds, string(lane)
	if lane == work.Fix {
		counts, seconds, label = m.repairs, m.repairSeconds, result.Checker
	}
	counts.WithLabelValues(label, result.Outcome).Inc()
	seconds.WithLabelValues(label).Observe(took.Seconds())
}

// route counts and times the requests to next.
func (m *metrics) route(name string, next http.Handler) http.Handler {
	label := prometheus.Labels{"route": name}
	timed := promhttp.InstrumentHandlerDuration(m.requestSeconds.MustCurryWith(label), next)
	return promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(label), timed)
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
