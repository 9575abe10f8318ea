package backend

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"cmend/backend/api"
	"cmend/backend/internal/fair"
	"cmend/backend/internal/quota"
)

var (
	errRate    = &api.Error{Status: http.StatusTooManyRequests, Message: "Requests are coming too fast; wait a moment."}
	errAddress = &api.Error{Status: http.StatusTooManyRequests, Message: "Too much is under way from this address; try again in a moment."}
	errFull    = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server holds all that it can; try again in a moment."}
)

// clients keeps account of what each client takes of the server.
type clients struct {
	limits       limits
	behindProxy  bool
	small, large *quota.Quota
	buckets      *lru.Cache[fair.Who, *rate.Limiter] // one that is forgotten starts full again
}

func newClients(limits limits, behindProxy bool) *clients {
	buckets, _ := lru.New[fair.Who, *rate.Limiter](2 * limits.connections.Total) // fails only for a size below one
	return &clients{limits, behindProxy, quota.New(limits.small), quota.New(limits.large), buckets}
}

// who names a request's address, and its connection as the client, for want of an id.
func (c *clients) who(r *http.Request) fair.Who {
	address := r.RemoteAddr
	if forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ","); c.behindProxy && forwarded != "" {
		// The proxy adds the last one. Those before it are whatever the client sent.
		address = strings.TrimSpace(forwarded[strings.LastIndexByte(forwarded, ',')+1:])
	}
	return fair.Who{Address: network(address), Client: r.RemoteAddr}
}

// network drops a port, and the half of an IPv6 address that a machine can choose freely.
func network(address string) string {
	ip, err := netip.ParseAddr(address)
	if withPort, portErr := netip.ParseAddrPort(address); portErr == nil {
		ip = withPort.Addr()
	} else if err != nil {
		return "unknown"
	}
	if ip = ip.Unmap(); ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return ip.String()
}

// allow asks the client's bucket first, so that one who is refused takes nothing from their classmates.
func (c *clients) allow(who fair.Who) bool {
	return c.bucket(who, c.limits.clientRate).Allow() && c.bucket(fair.Who{Address: who.Address}, c.limits.addressRate).Allow()
}

func (c *clients) bucket(who fair.Who, p pace) *rate.Limiter {
	if found, ok := c.buckets.Get(who); ok {
		return found
	}
	fresh := p.limiter()
	raced, _, _ := c.buckets.PeekOrAdd(who, fresh)
	return cmp.Or(raced, fresh)
}

func (p pace) limiter() *rate.Limiter { return rate.NewLimiter(rate.Limit(p.perSecond), p.burst) }

// hold is the bytes of one request and its answer, from the first that is read until the last is written.
type hold struct {
	clients      *clients
	who          fair.Who
	small, large int
}

func (c *clients) hold(who fair.Who) *hold { return &hold{clients: c, who: who} }

func (h *hold) add(n int) error {
	small := min(n, smallBytes-h.small)
	if err := h.clients.small.Take(h.who.Address, small); err != nil {
		return overQuota(err)
	}
	h.small += small
	if err := h.clients.large.Take(h.who.Address, n-small); err != nil {
		return overQuota(err)
	}
	h.large += n - small
	return nil
}

func (h *hold) release() {
	h.clients.small.Give(h.who.Address, h.small)
	h.clients.large.Give(h.who.Address, h.large)
	h.small, h.large = 0, 0
}

func overQuota(err error) *api.Error {
	if errors.Is(err, quota.ErrAddress) {
		return errAddress
	}
	return errFull
}

// heldReader adds what it reads to a hold.
type heldReader struct {
	io.Reader
	held *hold
}

func (r heldReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if refusal := r.held.add(n); refusal != nil {
		return 0, refusal
	}
	return n, err
}
