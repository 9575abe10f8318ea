package cluster

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// MaxTraining is the most bytes that a training job may have.
const MaxTraining = 256 << 20

// A training job is a bucket on disk with these objects, and a ticket in trainingQueue whose subject ends in its id.
// With a bucket to itself, deleting it leaves nothing behind, not even half an upload.
const (
	jobObject     = "job"
	resultObject  = "result"
	failureObject = "failure"

	ticketSubjects   = subjects + "training."
	progressSubjects = subjects + "progress."
)

var trainingQueue = jetstream.StreamConfig{Name: streams + "TRAINING", Subjects: []string{ticketSubjects + "*"}, Storage: jetstream.FileStorage}

func trainingBucket(id string) string { return streams + "TRAINING_" + id }

// Train queues a training job on NATS's disk and waits for its result, however long NATS or the workers are away.
// If the id is there already it attaches to that job, so ids must differ between servers. When ctx ends the job
// goes on. It stays, finished or not, until Forget. Progress that is sent while nobody is attached is lost.
func (c *Cluster) Train(ctx context.Context, id string, job []byte, progress func([]byte)) (result []byte, err error) {
	if err := checkName(id); err != nil {
		return nil, err
	}
	if len(job) > MaxTraining {
		return nil, ErrTooLarge
	}
	err = c.persist(ctx, func(ctx context.Context) (err error) {
		result, err = c.follow(ctx, id, job, progress)
		return err
	})
	return result, err
}

// follow puts into NATS whatever it lacks of the job, again and again, so that a crash at any step is made good.
func (c *Cluster) follow(ctx context.Context, id string, job []byte, progress func([]byte)) ([]byte, error) {
	news, err := c.conn.SubscribeSync(progressSubjects + id)
	if err != nil {
		return nil, err
	}
	defer unsubscribe(news)
	queue, err := c.createQueue(ctx, trainingQueue)
	if err != nil {
		return nil, err
	}
	bucket, err := c.openBucket(ctx, jetstream.ObjectStoreConfig{Bucket: trainingBucket(id), Storage: jetstream.FileStorage})
	for err == nil {
		var outcome string
		if outcome, err = c.outcome(ctx, id); outcome == "" && err == nil {
			err = c.submit(ctx, queue, bucket, id, job)
		}
		if err == nil {
			err = c.relay(ctx, news, progress)
		}
		if err == nil && outcome != "" {
			data, err := download(ctx, bucket, outcome)
			if err == nil && outcome == failureObject {
				return nil, failure(data)
			}
			return data, err
		}
	}
	if _, gone := c.outcome(ctx, id); errors.Is(gone, ErrForgotten) { // which is then why a step failed
		return nil, gone
	}
	return nil, err
}

// outcome names the object that a job ended with, or gives "" while it has not ended.
func (c *Cluster) outcome(ctx context.Context, id string) (string, error) {
	bucket, err := c.js.ObjectStore(ctx, trainingBucket(id))
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return "", ErrForgotten
	}
	for _, name := range []string{resultObject, failureObject} {
		if err != nil {
			break
		}
		var there bool
		if there, err = has(ctx, bucket, name); there {
			return name, nil
		}
	}
	return "", err
}

func (c *Cluster) submit(ctx context.Context, queue jetstream.Stream, bucket jetstream.ObjectStore, id string, job []byte) error {
	there, err := has(ctx, bucket, jobObject)
	if !there && err == nil {
		err = upload(ctx, bucket, jobObject, job)
	}
	if err != nil {
		return err
	}
	// A second ticket, from a race with the job's end, does no harm: a worker drops it.
	if _, err = queue.GetLastMsgForSubject(ctx, ticketSubjects+id); errors.Is(err, jetstream.ErrMsgNotFound) {
		_, err = c.js.Publish(ctx, ticketSubjects+id, nil)
	}
	return orFull(err)
}

// relay passes on one beat's worth of progress, and all that had come before it.
func (c *Cluster) relay(ctx context.Context, news *nats.Subscription, progress func([]byte)) error {
	if !sleep(ctx, c.beat) {
		return ctx.Err()
	}
	waiting, _, err := news.Pending()
	for range waiting {
		msg, err := news.NextMsgWithContext(ctx)
		if err != nil {
			return err
		}
		if reason := msg.Header.Get(failureHeader); reason != "" {
			return failure(reason)
		}
		progress(msg.Data)
	}
	return err
}

// Forget stops a training job and deletes its programs and its result. An id that is not there is no error.
func (c *Cluster) Forget(ctx context.Context, id string) error {
	if err := checkName(id); err != nil {
		return err
	}
	// The ticket holds nothing, and the next worker to see it drops it.
	err := c.online(ctx, func(ctx context.Context) error { return c.js.DeleteObjectStore(ctx, trainingBucket(id)) })
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return nil
	}
	return orUnavailable(err)
}
