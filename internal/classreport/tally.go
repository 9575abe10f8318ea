package classreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cmend/internal/engine"
	"cmend/internal/explain"
)

// Group is a whole export, or one assignment of it.
type Group struct {
	Name string
	Rows []*Row
	// Students is 0 if the paths name none.
	Students int
	// Mistakes and Warnings have the commonest first.
	Mistakes, Warnings []*Kind
}

func newGroup(name string, rows []*Row) Group {
	group := Group{Name: name, Rows: rows, Mistakes: tally(rows, (*Row).Mistakes), Warnings: tally(rows, (*Row).Warnings)}
	if slices.ContainsFunc(rows, func(r *Row) bool { return r.Student != "" }) {
		group.Students = students(rows)
	}
	return group
}

func byAssignment(rows []*Row) []Group {
	sorted := map[string][]*Row{}
	for _, row := range rows {
		sorted[row.Assignment] = append(sorted[row.Assignment], row)
	}
	if len(sorted) < 2 {
		return nil
	}
	var groups []Group
	for _, name := range slices.Sorted(maps.Keys(sorted)) {
		groups = append(groups, newGroup(cmp.Or(name, "Other files"), sorted[name]))
	}
	return groups
}

// students takes a file that names none as one student's.
func students(rows []*Row) int {
	seen := map[string]bool{}
	for _, row := range rows {
		seen[cmp.Or(row.Student, row.Path)] = true
	}
	return len(seen)
}

// Share is the part of a group's files that has one status.
type Share struct {
	Status
	Files  int
	Before int // the files of the statuses before it
}

// Shares leaves out a status that no file has.
func (g Group) Shares() []Share {
	counts := map[Status]int{}
	for _, row := range g.Rows {
		counts[row.Status()]++
	}
	var shares []Share
	before := 0
	for _, status := range statuses {
		if counts[status] > 0 {
			shares = append(shares, Share{status, counts[status], before})
		}
		before += counts[status]
	}
	return shares
}

// Kind is one kind of mistake or warning, across a group.
type Kind struct {
	Code     string
	Rows     []*Row // the files that have it
	Students int
	// Times counts findings, and Unsure those among them that are an unsure fix, whose kind is a guess too.
	Times, Unsure int
	Example       Example
}

// Example is one finding, and its file.
type Example struct {
	engine.Finding
	Row *Row
}

// Title is the code as words.
func (k *Kind) Title() string { return title(k.Code) }

func title(code string) string {
	return strings.ToUpper(code[:1]) + strings.ReplaceAll(code[1:], "-", " ")
}

// Summary says what is wrong, apart from any one program.
func (k *Kind) Summary() string {
	lesson, _ := explain.Lookup(k.Code)
	return lesson.Message
}

func isUnsure(f engine.Finding) bool { return len(f.Edits) > 0 && !f.Sure }

func tally(rows []*Row, findings func(*Row) []engine.Finding) []*Kind {
	kinds := map[string]*Kind{}
	for _, row := range rows {
		for _, finding := range findings(row) {
			example := Example{finding, row}
			kind := kinds[finding.Kind]
			if kind == nil {
				kind = &Kind{Code: finding.Kind, Example: example}
				kinds[finding.Kind] = kind
			}
			if len(kind.Rows) == 0 || kind.Rows[len(kind.Rows)-1] != row {
				kind.Rows = append(kind.Rows, row)
			}
			if kind.Times++; isUnsure(finding) {
				kind.Unsure++
			}
			if slices.Compare(example.faults(), kind.Example.faults()) < 0 {
				kind.Example = example
			}
		}
	}
	for _, kind := range kinds {
		kind.Students = students(kind.Rows)
	}
	return slices.SortedFunc(maps.Values(kinds), func(a, b *Kind) int {
		return cmp.Or(b.Students-a.Students, len(b.Rows)-len(a.Rows), b.Times-a.Times, strings.Compare(a.Code, b.Code))
	})
}

// faults ranks examples: the best has a sure fix of few edits, in a file with little else wrong.
func (e Example) faults() []int {
	doubt := 2
	if e.Sure {
		doubt = 0
	} else if len(e.Edits) > 0 {
		doubt = 1
	}
	answer := e.Row.Answer
	return []int{doubt, slices.Index(statuses, e.Row.Status()), len(answer.Fixes) + len(answer.Errors), len(e.Edits), len(answer.Warnings)}
}
