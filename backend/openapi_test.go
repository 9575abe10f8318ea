package backend

import (
	"encoding/json"
	"io"
	"maps"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"cmend/backend/api"
	"cmend/backend/work"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/source"
)

func loadOpenAPI(t *testing.T) *openapi3.T {
	t.Helper()
	doc := must(openapi3.NewLoader().LoadFromFile("../docs/openapi.yaml"))
	if err := doc.Validate(t.Context()); err != nil { // its examples too
		t.Fatal(err)
	}
	return doc
}

func TestOpenAPIListsTheRoutes(t *testing.T) {
	routes := must(New(Config{Page: fstest.MapFS{}, Workers: local(work.Options{})})).routes
	delete(routes, "/api/v1/admin/") // docs/admin.md has those
	served := slices.Sorted(maps.Keys(routes))
	if listed := slices.Sorted(maps.Keys(loadOpenAPI(t).Paths.Map())); !slices.Equal(listed, served) {
		t.Errorf("the file lists %q, and the server has %q", listed, served)
	}
}

func TestOpenAPIListsTheFields(t *testing.T) {
	doc := loadOpenAPI(t)
	for name, value := range map[string]any{
		"Answer": engine.Answer{}, "RunAnswer": runner.RunAnswer{}, "LocateAnswer": runner.LocateAnswer{},
	} {
		expectFields(t, name, doc.Components.Schemas[name].Value, reflect.TypeOf(value))
	}
	expectFields(t, "Course", doc.Components.Schemas["Course"].Value, reflect.TypeFor[source.Dialect]())
	requests := &openapi3.Schema{Properties: openapi3.Schemas{}}
	for _, path := range doc.Paths.Map() {
		if path.Post != nil {
			maps.Copy(requests.Properties, requestOf(path.Post).Schema.Value.Properties)
		}
	}
	expectFields(t, "a request", requests, reflect.TypeFor[api.Request]())
}

// expectFields compares the names in a schema with those in a type's JSON, at every depth.
func expectFields(t *testing.T, where string, schema *openapi3.Schema, of reflect.Type) {
	t.Helper()
	switch {
	case of.Kind() == reflect.Pointer:
		expectFields(t, where, schema, of.Elem())
	case of.Kind() == reflect.Slice && schema.Items != nil:
		expectFields(t, where, schema.Items.Value, of.Elem())
	case of.Kind() == reflect.Struct:
		var names []string
		for _, field := range reflect.VisibleFields(of) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous || !field.IsExported() || name == "-" {
				continue
			}
			if names = append(names, name); schema.Properties[name] != nil {
				expectFields(t, where+"."+name, schema.Properties[name].Value, field.Type)
			}
		}
		slices.Sort(names)
		if listed := slices.Sorted(maps.Keys(schema.Properties)); !slices.Equal(listed, names) {
			t.Errorf("%s: the file lists %q, and the JSON has %q", where, listed, names)
		}
	}
}

func requestOf(post *openapi3.Operation) *openapi3.MediaType {
	return post.RequestBody.Value.Content["application/json"]
}

func TestOpenAPIDescribesTheAnswers(t *testing.T) {
	full, quick := startReal(t, Config{}), start(t, Config{}, defaultLimits())
	for path, item := range loadOpenAPI(t).Paths.Map() {
		for method, operation := range item.Operations() {
			check := func(got response, status int) {
				t.Helper()
				expect(t, got, status)
				err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
					RequestValidationInput: &openapi3filter.RequestValidationInput{
						Request: httptest.NewRequest(method, path, nil), Route: &routers.Route{Spec: &openapi3.T{}, Operation: operation},
					},
					Status: got.status, Header: got.header, Body: io.NopCloser(strings.NewReader(got.body)),
					Options: &openapi3filter.Options{IncludeResponseStatus: true},
				})
				if err != nil {
					t.Errorf("%s %s: %v", method, path, err)
				}
			}
			if operation.Responses.Status(403) != nil {
				check(full.do(method, path, "", "Origin", "https://other.example"), 403)
			}
			if operation.Responses.Status(400) != nil {
				check(full.do(method, path, "{}"), 400)
			} else {
				check(full.do(method, path, ""), 200)
			}
			if method != "POST" {
				continue
			}
			check(full.do(method, path, strings.Repeat(" ", api.MaxMessageBytes+1)), 413)
			for _, example := range requestOf(operation).Examples {
				body := string(must(json.Marshal(example.Value.Value)))
				check(full.do(method, path, body), 200)
				if operation.Responses.Status(501) != nil {
					check(quick.do(method, path, body), 501)
				}
			}
		}
	}
}
