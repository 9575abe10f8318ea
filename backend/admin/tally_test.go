package admin

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"cmend/backend/class"
	"cmend/backend/store"
	"cmend/backend/trainer"
	"cmend/internal/engine"
	"cmend/internal/model/weights"
)

const (
	slip   = "int main(void) {\n  int secret = 0\n  return secret;\n}\n"
	ownFix = "int main(void) {\n  int secret = 1;\n  return secret;\n}\n"
	other  = "int main(void) {\n  for (long n = 9; n > 2; n--) continue;\n}\n"
)

var quick = sync.OnceValue(func() engine.Engine { return engine.Engine{Proposer: must(engine.LoadProposer(weights.Edit))} })

func answer(code string) engine.Answer {
	return must(quick().Fix(context.Background(), engine.Request{Code: code}))
}

// types has a student type each version in turn.
func (s site) types(who class.Seen, versions ...string) {
	for _, who.Code = range versions {
		got := answer(who.Code)
		who.Passes, who.Kinds = got.Status == engine.OK, got.Kinds()
		s.Observe(who)
	}
}

func (s site) keepCode(keep bool) {
	s.call("PUT settings", strings.NewReader(fmt.Sprintf(`{"keep_code": %t}`, keep))).is(200, fmt.Sprintf(`"keep_code":%t`, keep))
}

func TestAMistakeCountsOnceWhileItStands(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	s.types(class.Seen{Client: "client-a", Assignment: "lab 1", Told: true}, slip, slip+"\n", slip+"\n\n", ownFix, slip)
	s.types(class.Seen{Client: "client-b", Assignment: "lab 1"}, slip)
	s.types(class.Seen{Client: "client-b", Assignment: "lab 2"}, slip)
	s.types(class.Seen{}, slip, slip)

	s = s.restart() // which stores the last batch
	count := func(assignment string, n int) Count {
		return Count{store.Count{Assignment: assignment, Kind: "missing-semicolon", Count: n}, "A `;` is missing after `…`."}
	}
	expect(t, s.get().Counts, []Count{count("", 2), count("lab 1", 3), count("lab 2", 1)})
	expect(t, s.onDisk("secret") || s.onDisk("client-"), false)
	s.types(class.Seen{}, slip)
	s.call("DELETE counts", nil).is(200, `"counts":[]`)
}

func TestOnlyAStudentsOwnFixIsKept(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	s.keepCode(true)
	s = s.restart()
	expect(t, s.KeepsCode(), true)
	told := func(client string) class.Seen { return class.Seen{Client: client, Told: true} }
	padding := strings.Repeat("\n", maxKeptCode)
	s.types(told("other program"), slip, other, ownFix)
	s.types(told("large"), slip+padding, ownFix+padding)
	s.types(told(""), slip, ownFix)
	s.types(told("one"), slip)
	s.types(told("another"), ownFix)
	s.types(class.Seen{Client: "told late"}, slip)
	s.types(told("told late"), ownFix)
	s.types(told("told early"), slip)
	s.types(class.Seen{Client: "told early"}, ownFix)
	s.keepCode(false)
	s.types(told("while off"), slip, ownFix)
	s.keepCode(true)
	s.types(told("one"), ownFix)
	expect(t, s.get().Pairs, 0)
	expect(t, s.onDisk("secret"), false)

	s.types(told("client-a"), other, slip+"}", slip, ownFix)
	expect(t, s.get().Pairs, 1)
	expect(t, s.onDisk("client-"), false)
	s.call("POST jobs", nil).is(202, `"programs":1`)
	l := <-s.lessons
	expect(t, l.job.Programs, []trainer.Program{{Name: "kept pair 1", Group: l.job.Programs[0].Group, Code: slip, Fixed: ownFix}})
	s.call("POST jobs/"+l.id+"/cancel", nil).is(200, "")

	for i := range maxVisitPairs + 5 {
		s.types(told("busy"), slip+strings.Repeat("\n", i+1), ownFix)
	}
	expect(t, s.get().Pairs, 1+maxVisitPairs)
	s.types(told("as cmend would"), slip, answer(slip).Code)
	expect(t, s.get().Pairs, 2+maxVisitPairs)
	s.types(told("last"), slip+" ", ownFix)
	s.call("DELETE pairs", nil).is(200, `"pairs":0`)
	expect(t, s.onDisk("secret"), false)
}

func TestObserveNeitherWaitsNorGrowsWhileTheDiskDoesNotAnswer(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	const students = maxBatchCounts + 50
	mistaken := answer(slip)
	s.tally.writing.Lock()
	for i := range students {
		s.Observe(class.Seen{Client: fmt.Sprint(i), Assignment: fmt.Sprint(i), Code: slip, Kinds: mistaken.Kinds()})
	}
	expect(t, []int{s.tally.visits.Len(), len(s.tally.counts)}, []int{maxVisits, maxBatchCounts + 1})

	// Counts that a full disk refuses are stored later.
	must(0, s.store.Limit(0))
	s.tally.writing.Unlock()
	expect(t, store.DiskFull(s.tally.flush()), true)
	must(0, s.store.Limit(1<<30))
	total := 0
	for _, count := range s.get().Counts {
		total += count.Count.Count
	}
	expect(t, total, students)
}
