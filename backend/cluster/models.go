package cluster

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

var models = jetstream.ObjectStoreConfig{Bucket: streams + "MODELS", Storage: jetstream.FileStorage}

// PutModel keeps weights on NATS's disk for workers to fetch. An id always means the same weights, so repeating it is cheap.
func (c *Cluster) PutModel(ctx context.Context, id string, weights []byte) error {
	return orUnavailable(c.online(ctx, func(ctx context.Context) error {
		bucket, err := c.openBucket(ctx, models)
		if err != nil {
			return err
		}
		if there, err := has(ctx, bucket, id); there || err != nil {
			return err
		}
		return upload(ctx, bucket, id, weights)
	}))
}

// Model gives the weights that PutModel kept, or ErrNoModel.
func (c *Cluster) Model(ctx context.Context, id string) (weights []byte, err error) {
	err = c.online(ctx, func(ctx context.Context) error {
		bucket, err := c.js.ObjectStore(ctx, models.Bucket)
		if err == nil {
			weights, err = download(ctx, bucket, id)
		}
		return err
	})
	if errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrObjectNotFound) {
		return nil, ErrNoModel
	}
	return weights, orUnavailable(err)
}
