package coverage

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cmend/internal/spectrum"
)

// randomMatrix returns a matrix, and the same in each format with its lines shuffled.
func randomMatrix(rng *rand.Rand) (*spectrum.Matrix, []files) {
	m := new(spectrum.Matrix)
	numbers := rng.Perm(120)[:1+rng.IntN(12)]
	sorted := slices.Sorted(slices.Values(numbers))
	var names []string
	for i, number := range numbers {
		names = append(names, fmt.Sprint("größe 1.c:", number))
		m.Lines = append(m.Lines, spectrum.Line{Name: fmt.Sprint("größe 1.c:", sorted[i])})
	}
	gzoltar, lcov, tests := files{"spectra.csv": "name\n" + strings.Join(names, "\n") + "\n"}, files{}, []any{}
	for i := range 1 + rng.IntN(4) {
		test, indexes, record := spectrum.Test{Pass: rng.IntN(2) == 0}, []int{}, "TN:\nSF:größe 1.c\n"
		for index, number := range numbers {
			ran := rng.IntN(2)
			gzoltar["matrix.txt"] += fmt.Sprint(ran, " ")
			record += fmt.Sprintf("DA:%d,%d\n", number, ran*(1+rng.IntN(999)))
			if ran == 1 {
				indexes, test.Covered = append(indexes, index), append(test.Covered, slices.Index(sorted, number))
			}
		}
		slices.Sort(test.Covered)
		m.Tests, tests = append(m.Tests, test), append(tests, map[string]any{"pass": test.Pass, "covered": indexes})
		gzoltar["matrix.txt"] += map[bool]string{true: "+\n", false: "-\n"}[test.Pass]
		lcov[fmt.Sprint(i, ".info")] = record + "end_of_record\n"
		lcov["verdicts.txt"] += fmt.Sprintln(i, map[bool]string{true: "pass", false: "fail"}[test.Pass])
	}
	text, _ := json.MarshalIndent(map[string]any{"lines": names, "tests": tests}, "", " ")
	return m, []files{{"m.json": string(text) + "\n"}, gzoltar, lcov}
}

// savings are the ways in which editors and shells save a text.
var savings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return strings.TrimSuffix(text, "\n") },
	func(text string) string { return strings.ReplaceAll(text, "\n", " \t\n\n") },
	func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	func(text string) string { return utf16(strings.ReplaceAll(text, "\n", "\r\n"), unicode.LittleEndian) },
	func(text string) string { return utf16(text, unicode.BigEndian) },
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestEveryFormatAndSavingGivesTheSameMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		m, formats := randomMatrix(rng)
		for _, f := range formats {
			for _, save := range savings {
				saved := files{}
				for name, text := range f {
					saved[name] = save(text)
				}
				expectMatrix(t, saved, describe(m))
			}
		}
	}
}

// Only a cut after a whole row of a matrix, or after a whole record, leaves a valid file.
func TestAFileCutShortIsRefusedByName(t *testing.T) {
	for name, f := range map[string]files{
		"m.json": {"m.json": sampleJSON}, "m.json.gz": {"m.json.gz": gzipped(sampleJSON)},
		"matrix.txt": sampleGZoltar, "one.info": sampleLcov, "verdicts.txt": sampleLcov,
	} {
		for end := range len(strings.TrimSuffix(f[name], "\n")) {
			cut := f[name][:end]
			if rows := strings.TrimSpace(cut); strings.HasSuffix(rows, "end_of_record") || name == "matrix.txt" && strings.HasSuffix(rows, "+") {
				continue
			}
			if _, err := Read(f.with(name, cut).save(t)); err == nil || !strings.Contains(err.Error(), name+":") {
				t.Errorf("%s as %q: got %v", name, cut, err)
			}
		}
	}
}

// expectSound checks that the files give either an error that starts with a path, or a matrix that keeps its promises.
func expectSound(t *testing.T, f files) {
	path := f.save(t)
	m, err := Read(path)
	if err != nil {
		if !strings.HasPrefix(err.Error(), filepath.Dir(path)) {
			t.Fatalf("the error names no file: %v", err)
		}
		return
	}
	if len(m.Lines) == 0 || len(m.Tests) == 0 {
		t.Fatalf("the matrix is empty: %s", describe(m))
	}
	for _, test := range m.Tests {
		previous := -1
		for _, line := range test.Covered {
			if line <= previous || line >= len(m.Lines) {
				t.Fatalf("a test's lines are out of order or range: %s", describe(m))
			}
			previous = line
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(sampleJSON)
	f.Add(gzipped(sampleJSON))
	f.Fuzz(func(t *testing.T, text string) {
		expectSound(t, files{"m.json": text})
		expectSound(t, files{"m.json.gz": text})
	})
}

func FuzzGZoltar(f *testing.F) {
	f.Add(sampleGZoltar["spectra.csv"], sampleGZoltar["matrix.txt"])
	f.Add("\"p$B#g(int,int):4\",\np.B#9\n", "1 1 -\r\n")
	f.Fuzz(func(t *testing.T, spectra, matrix string) {
		expectSound(t, files{"spectra.csv": spectra, "matrix.txt": matrix})
	})
}

func FuzzLcov(f *testing.F) {
	f.Add(sampleLcov["one.info"], sampleLcov["verdicts.txt"])
	f.Add(sampleLcov["two.info"], "test,verdict\n\"one\",ok\nFAIL: two\n")
	f.Fuzz(func(t *testing.T, record, verdicts string) {
		expectSound(t, sampleLcov.with("one.info", record).with("verdicts.txt", verdicts))
	})
}
