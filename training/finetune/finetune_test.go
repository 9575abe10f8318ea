package finetune

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cmend/backend/trainer"
	"cmend/internal/device"
	"cmend/internal/engine"
	"cmend/internal/model/weights"
	"cmend/training/corpus"
)

// program is one of many that differ in a number, with an operator that may be wrong.
func program(n int, operator string) string {
	return fmt.Sprintf("#include <stdio.h>\nint main(void) {\n    int a, b;\n    scanf(\"%%d %%d\", &a, &b);\n"+
		"    printf(\"%%d\\n\", a %s b);\n    return %d;\n}\n", operator, n)
}

// class has students who write or for ||.
func class(students, each int) (programs []trainer.Program) {
	for i := range students * each {
		programs = append(programs, trainer.Program{Group: fmt.Sprint("student ", i%students), Code: program(i, "or"), Fixed: program(i, "||")})
	}
	return programs
}

func TestItLearnsAHabit(t *testing.T) {
	t.Parallel()
	job := trainer.Job{Base: weights.Edit, Programs: class(10, 10), Steps: 20}
	result, err := Run(t.Context(), device.CPU{}, t.TempDir(), job, func(trainer.Point) {})
	if err != nil {
		t.Fatal(err)
	}
	if result.Current.Same > 10 || result.Tuned.Same < 90 || result.Tuned.Programs != 20 || !strings.Contains(result.Held, "20 of their real mistakes") {
		t.Errorf("got %+v, then %+v. %s", result.Current, result.Tuned, result.Held)
	}
	pairs := []corpus.Program{{Code: program(0, "or"), Fixed: program(0, "||")}, {Code: "int main(void) { return 0 }", Fixed: "int main(void) { return 0; }"}}
	if got, err := score(t.Context(), result.Browser, pairs); err != nil || got.Same != 100 {
		t.Errorf("the browser's weights score %+v, %v", got, err)
	}

	job.Current, job.Steps = result.Weights, 1
	if later, err := Run(t.Context(), device.CPU{}, t.TempDir(), job, func(trainer.Point) {}); err != nil || later.Current != result.Tuned {
		t.Errorf("the serving model scores %+v, %v; want %+v", later.Current, err, result.Tuned)
	}
}

func TestAResumedJobEndsAsAnUnbrokenOne(t *testing.T) {
	t.Parallel()
	job := trainer.Job{Base: weights.Edit, Programs: class(5, 2), Steps: 3}
	var wanted, curve []trainer.Point
	want, err := Run(t.Context(), device.CPU{}, t.TempDir(), job, func(p trainer.Point) { wanted = append(wanted, p) })
	if err != nil || len(wanted) != 3 || !strings.Contains(want.Held, "made-up mistakes") || want.Tuned.Programs == 0 {
		t.Fatalf("got %v, the curve %v, and %+v. %s", err, wanted, want.Tuned, want.Held)
	}
	dir := t.TempDir()
	ctx, pause := context.WithCancel(t.Context())
	defer pause()
	if _, err := Run(ctx, device.CPU{}, dir, job, func(trainer.Point) { pause() }); !errors.Is(err, context.Canceled) {
		t.Fatal("it did not pause:", err)
	}
	got, err := Run(t.Context(), device.CPU{}, dir, job, func(p trainer.Point) { curve = append(curve, p) })
	if err != nil || !bytes.Equal(got.Weights, want.Weights) || !slices.Equal(curve, wanted) {
		t.Errorf("got %v and the curve %v; want the same weights, and %v", err, curve, wanted)
	}
}

func TestRefusals(t *testing.T) {
	useless := []trainer.Program{{Code: ""}, {Code: "int x;"}, {Code: "\x00"}, {Code: program(0, "or")}, {Code: program(1, "or"), Fixed: "no"},
		{Code: program(2, "+") + strings.Repeat(" ", engine.MaxBytes)}, {Code: strings.Repeat("(", 30000)}}
	for words, job := range map[string]trainer.Job{
		"0 of the 7 programs can be used":  {Base: weights.Edit, Programs: useless},
		"1 of the 20 programs can be used": {Base: weights.Edit, Programs: slices.Repeat(class(1, 1), 20)},
		"of one student or task":           {Base: weights.Edit, Programs: class(1, 20)},
		"cannot be fine-tuned":             {Base: weights.Rewriter, Current: weights.Edit},
		"cannot load the model":            {Base: weights.Edit, Current: []byte("no")},
		"has version 2":                    {Version: 2},
		"not -1":                           {Steps: -1},
	} {
		if _, err := Run(t.Context(), device.CPU{}, t.TempDir(), job, nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

func TestNoGroupOrProgramIsOnBothSides(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		var programs []trainer.Program
		groups, groupOf := 3+random.IntN(12), map[string]string{}
		for range 60 {
			p := trainer.Program{Group: fmt.Sprint(random.IntN(groups)), Code: program(random.IntN(100), "+")}
			if programs = append(programs, p); groupOf[p.Code] == "" {
				groupOf[p.Code] = p.Group
			}
		}
		learned, held, err := split(programs)
		_, one := sides(learned)
		_, other := sides(held)
		if err != nil || len(other) == 0 || len(other) > len(one) || len(one)+len(other) != len(groupOf) {
			t.Fatalf("%d programs were split into %d and %d: %v", len(groupOf), len(one), len(other), err)
		}
		for _, p := range one {
			if slices.ContainsFunc(other, func(q corpus.Program) bool { return groupOf[p.Code] == groupOf[q.Code] }) {
				t.Fatal("on both sides: group", groupOf[p.Code])
			}
		}
	}
}

func TestAMistakeIsPairedWithTheNearestVersion(t *testing.T) {
	far := program(1, "or b or b or b or b mod")
	pairs, _ := sides([]group{{programs: usable([]trainer.Program{{Code: program(2, "+")}, {Code: program(1, "or")}, {Code: far}, {Code: program(1, "||")}})}})
	if want := []corpus.Program{{Code: program(1, "or"), Fixed: program(1, "||")}}; !reflect.DeepEqual(pairs, want) {
		t.Errorf("got %v, want %v", pairs, want)
	}
}

func TestSampleFollowsTheProbabilities(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(1, 1)), make([]int, 4)
	for range 1000 {
		counts[sample([]float32{-50, float32(math.Log(0.25)), float32(math.Log(0.75)), -50}, random)]++
	}
	if counts[0]+counts[3] > 0 || counts[1] < 200 || counts[1] > 300 {
		t.Error("drew", counts)
	}
}
