package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"

	"cmend/backend/trainer"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
	"cmend/training/corrupt"
)

// habit maps C's operators to what a student who learned Pascal first might type for them.
var habit = map[string]string{"%": " mod ", "/": " div ", "&&": " and ", "||": " or ", "!": " not ", "!=": "<>"}

const (
	heldStudents = 5 // one in this many is never shown to the job
	habitShare   = 0.5
	uploaded     = 1000 // programs, of which half are pairs
	mostHeld     = 400
)

// studentID finds the student in the id of a program of C-Pack-IPAs.
var studentID = regexp.MustCompile(`/stu_(\d+)/`)

// course is synthetic: real students' correct programs, with mistakes that this file puts in.
type course struct {
	upload []trainer.Program
	// The pairs of the students held back, by the kind of their mistake.
	habitual, ordinary []corpus.Program
}

func newCourse(path string) (c course, err error) {
	programs, err := corpus.Read(path)
	if err != nil {
		return c, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(programs), func(i, j int) { programs[i], programs[j] = programs[j], programs[i] })
	for _, p := range programs {
		id, correct := fmt.Sprint(p.ID), check(p.Code)
		found := studentID.FindStringSubmatch(id)
		if found == nil || !corpus.Correct(correct) {
			continue
		}
		student, err := strconv.Atoi(found[1])
		if err != nil {
			return c, err
		}
		habitual, broken := random.Float64() < habitShare, ""
		if habitual {
			broken = slip(correct, random)
		} else {
			broken = new(corrupt.Corrupter).Corrupt(correct, 1, random)
		}
		pair := corpus.Program{ID: id, Code: broken, Fixed: p.Code}
		switch held := student%heldStudents == 0; {
		case len(check(broken).Errors) == 0:
		case held && len(c.habitual)+len(c.ordinary) == mostHeld, !held && len(c.upload) == uploaded:
		case held && habitual:
			c.habitual = append(c.habitual, pair)
		case held:
			c.ordinary = append(c.ordinary, pair)
		case len(c.upload)%2 == 0:
			c.upload = append(c.upload, trainer.Program{Name: id, Group: found[1], Code: broken, Fixed: p.Code})
		default:
			c.upload = append(c.upload, trainer.Program{Name: id, Group: found[1], Code: p.Code})
		}
	}
	return c, nil
}

// slip writes one token as in Pascal. Each of the habit's tokens that the program has is as likely.
func slip(program *syntax.Program, random *rand.Rand) string {
	o, places := outline.New(program), map[string][]source.Span{}
	var texts []string
	for i, token := range o.Tokens {
		if habit[token.Text] != "" && !o.InDirective(i) {
			if places[token.Text] = append(places[token.Text], token.Span); !slices.Contains(texts, token.Text) {
				texts = append(texts, token.Text)
			}
		}
	}
	if len(texts) == 0 {
		return program.Text
	}
	text := texts[random.IntN(len(texts))]
	return source.Apply(program.Text, []source.Edit{{Span: places[text][random.IntN(len(places[text]))], Text: habit[text]}})
}

func check(code string) *syntax.Program { return syntax.Check(code, source.Dialect{}) }
