package backend

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	registry       *prometheus.Registry
	requests       *prometheus.CounterVec
	requestSeconds *prometheus.HistogramVec
	repairs        *prometheus.CounterVec
	repairSeconds  *prometheus.HistogramVec
	runs           *prometheus.CounterVec
	runSeconds     *prometheus.HistogramVec
	sockets        prometheus.Gauge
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
		sockets: with.NewGauge(prometheus.GaugeOpts{Name: "cmend_websockets", Help: "Open websockets."}),
	}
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
