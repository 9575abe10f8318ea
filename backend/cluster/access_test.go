package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"cmend/backend/cluster/natstest"
)

const secret = "sesame"

// expectAccess checks that good lets a job through and that each of bad is refused, all without a word of the secret.
func expectAccess(t *testing.T, good Options, bad ...Options) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	good.Log = slog.New(slog.NewTextHandler(log, nil))
	c, err := Connect(t.Context(), good)
	must(t, err)
	defer c.Close()
	work(t.Context(), t, c, 1, echo)
	expect(t, do(t.Context(), c, "job"), "job", nil)
	if logged, _ := os.ReadFile(log.Name()); len(logged) == 0 || strings.Contains(string(logged), secret) {
		t.Errorf("the log is %q", logged)
	}
	for _, options := range bad {
		if _, err := Connect(t.Context(), options); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

func TestPasswordAndToken(t *testing.T) {
	t.Parallel()
	with := func(url, user string) string { return strings.Replace(url, "//", "//"+user+"@", 1) }
	url := natstest.Start(t, "authorization { user: cmend, password: "+secret+" }").URL
	expectAccess(t, Options{URL: url, User: "cmend", Password: secret}, Options{URL: url})
	expectAccess(t, Options{URL: with(url, "cmend:"+secret)}, Options{URL: with(url, "other:"+secret)}, Options{URL: with(url, "cmend:"+secret+"%")})
	url = natstest.Start(t, "authorization { token: "+secret+" }").URL
	expectAccess(t, Options{URL: url, Token: secret}, Options{URL: url, Token: secret + "2"})
	expectAccess(t, Options{URL: with(url, secret)})
}

func TestTLS(t *testing.T) {
	t.Parallel()
	cert, key := selfSigned(t)
	clientCert, clientKey := selfSigned(t)
	url := natstest.Start(t, fmt.Sprintf("tls { cert_file: %q, key_file: %q, ca_file: %q, verify: true, timeout: 30 }", cert, key, clientCert)).URL
	expectAccess(t, Options{URL: url, CA: cert, Cert: clientCert, Key: clientKey},
		Options{URL: url, CA: cert},
		Options{URL: url, CA: cert, Cert: clientCert},
		Options{URL: url, CA: clientCert, Cert: clientCert, Key: clientKey},
		Options{URL: url, CA: cert, Cert: cert, Key: key})
}

func TestCredentialsFile(t *testing.T) {
	t.Parallel()
	operator, system, account := newKey(t, nkeys.CreateOperator), newKey(t, nkeys.CreateAccount), newKey(t, nkeys.CreateAccount)
	limits := `"subs": -1, "data": -1, "payload": -1`
	url := natstest.Start(t,
		fmt.Sprintf("operator: %q", jwt(t, operator, operator, `"type": "operator"`)),
		fmt.Sprintf("system_account: %q", system.public),
		"resolver: MEMORY",
		fmt.Sprintf("resolver_preload { %q: %q, %q: %q }", system.public, jwt(t, operator, system, `"type": "account"`), account.public,
			jwt(t, operator, account, `"type": "account", "limits": {"conn": -1, "mem_storage": -1, "disk_storage": -1, `+limits+`}`)),
	).URL
	credentials := func(issuer keyPair) string {
		user := newKey(t, nkeys.CreateUser)
		seed, err := user.Seed()
		must(t, err)
		return writeFile(t, fmt.Appendf(nil, "-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n"+
			"-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n", jwt(t, issuer, user, `"type": "user", `+limits), seed))
	}
	expectAccess(t, Options{URL: url, Credentials: credentials(account)},
		Options{URL: url}, Options{URL: url, Credentials: credentials(newKey(t, nkeys.CreateAccount))})
}

type keyPair struct {
	nkeys.KeyPair
	public string
}

func newKey(t *testing.T, create func() (nkeys.KeyPair, error)) keyPair {
	pair, err := create()
	must(t, err)
	public, err := pair.PublicKey()
	must(t, err)
	return keyPair{pair, public}
}

// jwt signs claims as NATS's own tool, nsc, does.
func jwt(t *testing.T, issuer, subject keyPair, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	body, err := json.Marshal(map[string]any{"iss": issuer.public, "sub": subject.public, "nats": json.RawMessage(`{"version": 2, ` + claims + `}`)})
	must(t, err)
	signed := encode([]byte(`{"typ":"JWT","alg":"ed25519-nkey"}`)) + "." + encode(body)
	signature, err := issuer.Sign([]byte(signed))
	must(t, err)
	return signed + "." + encode(signature)
}

// selfSigned gives the files of a certificate for the loopback address, which is its own authority.
func selfSigned(t *testing.T) (cert, key string) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	return writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})),
		writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
}

func writeFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}
