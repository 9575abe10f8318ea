package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// transferTime bounds one upload or download. Without a deadline, the library would allow only five seconds.
const transferTime = 5 * time.Minute

// openBucket creates the bucket if it is missing.
func (c *Cluster) openBucket(ctx context.Context, config jetstream.ObjectStoreConfig) (jetstream.ObjectStore, error) {
	bucket, err := c.js.ObjectStore(ctx, config.Bucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		bucket, err = c.js.CreateObjectStore(ctx, config)
	}
	if errors.Is(err, jetstream.ErrBucketExists) { // another was first
		return c.js.ObjectStore(ctx, config.Bucket)
	}
	return bucket, orFull(err)
}

func has(ctx context.Context, bucket jetstream.ObjectStore, name string) (bool, error) {
	_, err := bucket.GetInfo(ctx, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return false, nil
	}
	return err == nil, err
}

func upload(ctx context.Context, bucket jetstream.ObjectStore, name string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	_, err := bucket.PutBytes(ctx, name, data)
	if err = orFull(err); errors.Is(err, ErrFull) {
		_ = bucket.Delete(ctx, name) // its small last message may have fitted where its contents did not
	}
	return err
}

func download(ctx context.Context, bucket jetstream.ObjectStore, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	// The library's reader heeds a deadline, but is not woken by a cancellation.
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = bucket.GetBytes(ctx, name)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// A job or an answer too large for one message travels as a parcel: an object in memory, which the message names.
var parcels = jetstream.ObjectStoreConfig{Bucket: streams + "PARCELS", Storage: jetstream.MemoryStorage, MaxBytes: 128 << 20, TTL: lifetime}

const parcelHeader = "Cmend-Parcel"

func (c *Cluster) pack(ctx context.Context, subject string, data []byte) (*nats.Msg, error) {
	const roomForHeaders = 4 << 10
	msg := nats.NewMsg(subject)
	if len(data) > MaxJob {
		return nil, ErrTooLarge
	}
	if int64(len(data)) <= min(c.conn.MaxPayload(), 1<<20)-roomForHeaders {
		msg.Data = data
		return msg, nil
	}
	bucket, err := c.openBucket(ctx, parcels)
	if err != nil {
		return nil, err
	}
	name := uniqueName()
	msg.Header.Set(parcelHeader, name)
	return msg, upload(ctx, bucket, name, data)
}

func (c *Cluster) unpack(ctx context.Context, header nats.Header, data []byte) ([]byte, error) {
	if header.Get(parcelHeader) == "" {
		return data, nil
	}
	bucket, err := c.js.ObjectStore(ctx, parcels.Bucket)
	if err != nil {
		return nil, err
	}
	return download(ctx, bucket, header.Get(parcelHeader))
}

// discard deletes a message's parcel, if it has one, in the background. Should that fail, the parcel expires.
func (c *Cluster) discard(header nats.Header) {
	if name := header.Get(parcelHeader); name != "" {
		go func() {
			if bucket, err := c.js.ObjectStore(context.Background(), parcels.Bucket); err == nil {
				_ = bucket.Delete(context.Background(), name)
			}
		}()
	}
}
