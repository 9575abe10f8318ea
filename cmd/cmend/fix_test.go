package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"cmend/internal/engine"
	"cmend/internal/textfile"
)

func quickTier(t *testing.T) *tier {
	t.Helper()
	tier, err := newTier(engineFlags{Quick: true, Model: "edit"})
	if err != nil {
		t.Fatal(err)
	}
	return tier
}

// The fixes are given, as which of them a model is sure of changes with its training.
func TestWriteMakesUnsureFixesOnlyWhenAsked(t *testing.T) {
	code, edits := marked("int a«→;»\nint b«→;»\n")
	answer := engine.Answer{Status: engine.Fixed, Fixes: []engine.Finding{{Sure: true, Edits: edits[:1]}, {Edits: edits[1:]}}}
	for _, test := range []struct {
		unsure  bool
		want    string
		leftOut int
		exit    exitCode
	}{
		{false, "int a;\nint b\n", 1, exitFails},
		{true, "int a;\nint b;\n", 0, exitPasses},
	} {
		path := filepath.Join(t.TempDir(), "a.c")
		if err := os.WriteFile(path, []byte(code), 0o644); err != nil {
			t.Fatal(err)
		}
		file, err := textfile.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		command, result := fixCommand{Write: true, Unsure: test.unsure}, outcome{name: path, file: file, answer: answer}
		if err := command.write(t.Context(), quickTier(t).Engine, engine.Request{Code: code}, &result); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != test.want || len(result.leftOut) != test.leftOut || result.exitCode() != test.exit {
			t.Errorf("%+v: wrote %q, left out %d, and ends with %v", test, got, len(result.leftOut), result.exitCode())
		}
	}
}

func TestBatchAnswersEachLineBeforeTheNextArrives(t *testing.T) {
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	tier := quickTier(t)
	go func() { out.CloseWithError(fixBatch(t.Context(), tier, false, in, out)) }()
	defer requests.Close()
	rows := json.NewDecoder(answers)
	for id := range 3 {
		fmt.Fprintf(requests, `{"id": %d, "code": "int main(void) { return 0; }"}`+"\n", id)
		var row batchAnswer
		if err := rows.Decode(&row); err != nil || string(row.ID) != fmt.Sprint(id) || row.Status != engine.OK {
			t.Fatalf("row %d is %+v (%v)", id, row, err)
		}
	}
}
