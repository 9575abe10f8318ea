package corpus

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cmend/internal/feature"
	"cmend/training/label"
	"cmend/training/network"
)

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestDrawsAreValidVariedAndRepeatable(t *testing.T) {
	c, _, err := Load(label.Edits, []string{"../../testdata/programs"}, nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	schema, edits := feature.Schema(), map[int]bool{}
	for i := range 1500 {
		e := c.Draw(i, 0)
		if err := network.Check(e, schema); err != nil || len(e.Right) == 0 {
			t.Fatalf("example %d has %d right edits: %v", i, len(e.Right), err)
		}
		edits[e.Right[0].Edit] = true
	}
	if len(edits) < 60 {
		t.Errorf("the corruptions are mended by only %d kinds of edit", len(edits))
	}
	if first := c.Draw(7, 0); !reflect.DeepEqual(first, c.Draw(7, 0)) {
		t.Error("one example came out in two ways")
	}
}

func TestAFolderGivesProgramsAndPairs(t *testing.T) {
	folder := write(t, map[string]string{
		"a.c": "\ufeffint main() {\r\n  return 0\r\n}", "a.fixed.c": "int main() {\n  return 0;\n}",
		"B.C": "int main() {}", "broken.c": "int main( {", "notes.txt": "int main() {}",
	})
	c, _, err := Load(label.Edits, []string{folder}, nil, 1)
	if err != nil || c.Programs() != 2 || len(c.Real()) != 1 {
		t.Fatalf("got %+v, %v; want two programs and one real mistake", c, err)
	}
}

func TestBadDataNamesItsCause(t *testing.T) {
	folder := write(t, map[string]string{"rows.jsonl": "{\"code\": \"int main() {}\"}\r\n\r\n{\"code\": 3}\n", "plain.jsonl.gz": "not gzipped at all", "a.txt": ""})
	for name, want := range map[string]string{"rows.jsonl": "row 2", "plain.jsonl.gz": "gzip", "a.txt": "neither a folder", "": "nothing to learn", "gone": "gone"} {
		if _, _, err := Load(label.Edits, []string{filepath.Join(folder, name)}, nil, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}
