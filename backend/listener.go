package backend

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"cmend/backend/api"
	"cmend/backend/internal/quota"
)

// boundedListener turns away the connections past a quota.
type boundedListener struct {
	net.Listener
	open     *quota.Quota
	refusing chan struct{} // bounds those that are being told so
}

func (l boundedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		address := network(conn.RemoteAddr().String())
		if err = l.open.Take(address, 1); err == nil {
			return &countedConn{conn, sync.OnceFunc(func() { l.open.Give(address, 1) })}, nil
		}
		select {
		case l.refusing <- struct{}{}:
			go func() {
				refuse(conn, overQuota(err))
				<-l.refusing
			}()
		default:
			_ = conn.Close()
		}
	}
}

// refuse waits for a request to begin, as a client drops an answer that comes before. It reads the rest after, as
// closing on unread bytes would lose the answer.
func refuse(conn net.Conn, why *api.Error) {
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(2 * time.Second))
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		return
	}
	body := fmt.Sprintf(`{"error":%q}`, why.Message)
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 %d %s\r\nRetry-After: %d\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s",
		why.Status, http.StatusText(why.Status), why.RetryAfter(), len(body), body)
	_, _ = io.Copy(io.Discard, conn)
}

type countedConn struct {
	net.Conn
	closed func()
}

func (c *countedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

// CloseWrite is how net/http gets a refusal to a client that is still sending.
func (c *countedConn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}
