package once

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheCacheIsBoundedInBytesAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 16000
		c := New[int](limit, time.Minute)
		expect := func(key byte, bytes int, want Source) {
			t.Helper()
			got, source, _ := c.Do(t.Context(), Key{key}, func(context.Context) (int, int) { return int(key), bytes })
			if got != int(key) || source != want || c.Bytes() > limit {
				t.Errorf("key %d gave %d from %s, with %d bytes kept", key, got, source, c.Bytes())
			}
		}
		expect(0, 700, Computed)
		for key := range byte(30) {
			expect(key+1, 700, Computed)
			expect(0, 700, Cached)
		}
		expect(1, 700, Computed)
		for range 2 {
			expect(100, 0, Computed)
			expect(101, limit/2, Computed)
		}
		time.Sleep(time.Minute)
		expect(0, 700, Computed)
		if c.Bytes() != limit {
			t.Errorf("16 entries come to %d bytes", c.Bytes())
		}
	})
}

func TestWorkStopsWithItsLastCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New[int](1<<20, time.Minute)
		began := make(chan context.Context, 3)
		join := func() (leave func()) {
			ctx, cancel := context.WithCancel(t.Context())
			go c.Do(ctx, Key{}, func(ctx context.Context) (int, int) { //nolint:errcheck // each is cancelled
				began <- ctx
				<-ctx.Done()
				return 0, 1
			})
			synctest.Wait()
			return func() { cancel(); synctest.Wait() }
		}
		first, second := join(), join()
		work := <-began
		if first(); work.Err() != nil || len(began) > 0 {
			t.Error("the work was stopped, or begun twice")
		}
		if second(); work.Err() == nil {
			t.Error("the work goes on")
		}
		if join()(); len(began) != 1 {
			t.Error("what cancelled work returned was kept")
		}
	})
}
