// Package trainer runs fine-tuning jobs outside the server: in a child process, or on a worker of a cluster.
// The training itself is in training/finetune, so that the backend does not import gorgonia.
package trainer

import "fmt"

// Version is that of Job, and of the messages that carry it.
const Version = 1

// MaxSteps is the most that Job.Steps may be.
const MaxSteps = 20000

// Job asks for an edit model to be fine-tuned on a course. To resume a job, give the same Job again.
type Job struct {
	Version int `json:"version"` // 0 means this package's Version
	// Base is the float32 model to start from. Give the server's own, not an earlier job's result: that one
	// may have learned the programs which this job holds back, and what it forgot would add up from job to job.
	Base []byte `json:"base"`
	// Current is the model now serving, which the result is scored beside. Leave it nil if that is Base.
	Current  []byte    `json:"current,omitempty"`
	Programs []Program `json:"programs"`
	Steps    int       `json:"steps"` // 0 for the default
	Seed     uint64    `json:"seed"`
}

// Check refuses a job that this cmend cannot do, whatever its programs.
func (j Job) Check() error {
	switch {
	case j.Version != 0 && j.Version != Version:
		return fmt.Errorf("the training job has version %d, and this cmend knows version %d; run the same cmend on every machine", j.Version, Version)
	case j.Steps < 0 || j.Steps > MaxSteps:
		return fmt.Errorf("a training job takes from 1 to %d steps, not %d", MaxSteps, j.Steps)
	}
	return nil
}

// Serving returns the weights that the result is scored beside.
func (j Job) Serving() []byte {
	if len(j.Current) > 0 {
		return j.Current
	}
	return j.Base
}

// Program is one submission. If it does not compile and has no Fixed, the most alike that does in its Group may stand in.
type Program struct {
	Name string `json:"name"`
	// Group is the student or task. A group is either learned from or held back, as a whole. If it is empty,
	// the program is a group of its own.
	Group string `json:"group"`
	Code  string `json:"code"`
	Fixed string `json:"fixed,omitempty"`
}

// Point is one point of the loss curve. A resumed job reports its earlier points again, so keep one for each Step.
type Point struct {
	Step  int     `json:"step"`
	Steps int     `json:"steps"`
	Loss  float64 `json:"loss"`
}

// Score is how a model does on the programs held back. Repaired and Same are percentages of Programs.
type Score struct {
	Programs int     `json:"programs"`
	Repaired float64 `json:"repaired"`
	Same     float64 `json:"same"`
}

// Result is a fine-tuned model, and its score beside that of the model now serving.
type Result struct {
	Weights []byte `json:"weights"` // in float32
	Browser []byte `json:"browser"` // the same in int8
	Current Score  `json:"current"`
	Tuned   Score  `json:"tuned"`
	// Held is one sentence on what was held back and how it was scored.
	Held string `json:"held"`
}
