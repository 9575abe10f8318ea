package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"cmend/backend/cluster/natstest"
)

func TestNATSAccessFromEnvironment(t *testing.T) {
	t.Setenv("CMEND_NATS", natstest.Start(t, "authorization { user: cmend, password: sesame }").URL)
	t.Setenv("CMEND_NATS_USER", "cmend")
	for _, c := range []struct {
		password  string
		args      []string
		complaint string
	}{
		{"sesame", nil, ""},
		{"wrong", nil, "Authorization Violation"},
		{"sesame", []string{"--nats-creds", "absent.creds"}, "absent.creds"},
		{"sesame", []string{"--nats-ca", "absent-ca.pem"}, "absent-ca.pem"},
		{"sesame", []string{"--nats-cert", "absent.pem", "--nats-key", "absent.key"}, "absent.pem"},
	} {
		t.Setenv("CMEND_NATS_PASSWORD", c.password)
		var flags natsFlags
		if _, err := kong.Must(&flags).Parse(c.args); err != nil {
			t.Fatal(err)
		}
		connected, err := flags.connect(t.Context(), nil)
		if err == nil {
			connected.Close()
		}
		if (err == nil) != (c.complaint == "") || err != nil && !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
