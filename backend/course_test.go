package backend

import (
	"fmt"
	"strings"
	"testing"

	"cmend/internal/source"
)

func (s site) postIn(course, code string) response {
	return s.do("POST", "/api/v1/fix", fmt.Sprintf(`{"code": %q, "course": %s}`, code, course))
}

func TestARequestCanOnlyLowerTheHelp(t *testing.T) {
	for _, c := range []struct{ server, request, want source.Help }{
		{"", "hint", "hint"}, {"", "", "fix"}, {"hint", "fix", "hint"}, {"hint", "", "hint"}, {"explanation", "line", "line"},
	} {
		s := start(t, Config{Dialect: source.Dialect{Help: c.server}}, defaultLimits())
		got := s.postIn(fmt.Sprintf(`{"help": %q}`, c.request), broken)
		expect(t, got, 200, fmt.Sprintf(`"help":%q`, c.want))
		if strings.Contains(got.body, "secret; }") != (c.want == "fix") {
			t.Errorf("%+v gave %s", c, got.body)
		}
	}
}

func TestARequestsHeadersAreAddedForItAlone(t *testing.T) {
	s := start(t, Config{Dialect: source.Dialect{Headers: map[string]string{"a.h": "typedef int a;"}}}, defaultLimits())
	const code = "#include \"a.h\"\n#include \"b.h\"\nint main(void) { b x = 0; return x; }\n"
	expect(t, s.postIn(`{"headers": {"b.h": "typedef a b;"}}`, code), 200, `"status":"ok"`)
	expect(t, s.postIn("null", code), 200, `"status":"stuck"`)
}

func TestABadCourseIsRefused(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	for course, says := range map[string]string{
		`"c11"`:                       "must be JSON like",
		`{"standard": "c11 -w"}`:      "standard must be one of",
		`{"help": "all"}`:             "help must be one of",
		`{"headers": {"../a.h": ""}}`: "a name like",
		`{"headers": {"/a.h": ""}}`:   "a name like",
		`{"headers": {"main.c": ""}}`: "a name like",
		`{"headers": {"a.h": "` + strings.Repeat(" ", source.MaxHeaderBytes+1) + `"}}`: "too many headers",
	} {
		expect(t, s.postIn(course, correct), 400, says)
	}
}

func TestACourseCanForbidSendingCode(t *testing.T) {
	s := start(t, Config{ForbidCode: true}, defaultLimits())
	expect(t, s.do("GET", "/settings.json", ""), 200, `{"version":1,"dialect":{},"send_code":false}`)
	expect(t, s.do("GET", "/healthz", ""), 200, `"compiler":"forbidden"`)
	expect(t, s.post(correct), 403, "does not allow code")
	if _, err := s.tryDial(nil); err == nil {
		t.Error("the websocket opened")
	}
}
