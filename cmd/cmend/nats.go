package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"cmend/backend/cluster"
)

// natsFlags is for the commands that join a cluster. A password or a token has no flag, so that it stays out of ps.
type natsFlags struct {
	NATS  string `name:"nats" env:"CMEND_NATS" placeholder:"URL" help:"The NATS server through which servers hand work to workers, such as nats://host:4222. To sign in, set CMEND_NATS_USER and CMEND_NATS_PASSWORD, or CMEND_NATS_TOKEN."`
	Creds string `name:"nats-creds" env:"CMEND_NATS_CREDS" placeholder:"FILE" help:"Sign in to NATS with this .creds file."`
	CA    string `name:"nats-ca" env:"CMEND_NATS_CA" placeholder:"FILE" help:"Use TLS to NATS, and trust the authority in this PEM file."`
	Cert  string `name:"nats-cert" env:"CMEND_NATS_CERT" placeholder:"FILE" help:"Show NATS this client certificate."`
	Key   string `name:"nats-key" env:"CMEND_NATS_KEY" placeholder:"FILE" help:"The key of that certificate."`
}

func (f natsFlags) connect(ctx context.Context, log *slog.Logger) (*cluster.Cluster, error) {
	if f.NATS == "" {
		return nil, errors.New("say where NATS is, with --nats URL or CMEND_NATS")
	}
	return cluster.Connect(ctx, cluster.Options{
		URL:         f.NATS,
		User:        os.Getenv("CMEND_NATS_USER"),
		Password:    os.Getenv("CMEND_NATS_PASSWORD"),
		Token:       os.Getenv("CMEND_NATS_TOKEN"),
		Credentials: f.Creds,
		CA:          f.CA,
		Cert:        f.Cert,
		Key:         f.Key,
		Log:         log,
	})
}
