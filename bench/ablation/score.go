package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"

	"cmend/internal/spectrum"
)

// The methods, in the order of the tables. Chance reads the lines that a failing test ran in a random order.
const (
	byAblation = iota
	byOchiai
	byTarantula
	byChance
	methods
)

var methodNames = [methods]string{"Ablation", "Ochiai", "Tarantula", "Chance"}

// scores has each method's score for each line.
type scores [methods][]float64

// outcome has each method's TopN% for one fault.
type outcome [methods]float64

// scorer runs the methods. It keeps the slow one's scores in folder, under the hash of the matrix.
type scorer struct {
	ranker spectrum.Ranker
	folder string
}

func (s scorer) score(ctx context.Context, m *spectrum.Matrix) (all scores, err error) {
	for method, ranker := range map[int]spectrum.Ranker{byAblation: s, byOchiai: spectrum.Ochiai{}, byTarantula: spectrum.Tarantula{}} {
		ranking, err := ranker.Rank(ctx, m)
		if err != nil {
			return all, err
		}
		all[method] = ranking.Scores
	}
	for _, count := range m.Counts() {
		all[byChance] = append(all[byChance], float64(min(count.Failed, 1)))
	}
	return all, nil
}

// Rank is the ranker's, unless it has been kept.
func (s scorer) Rank(ctx context.Context, m *spectrum.Matrix) (ranking spectrum.Ranking, err error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(m); err != nil {
		return ranking, err
	}
	path := filepath.Join(s.folder, fmt.Sprintf("%.12x.json", hash.Sum(nil)))
	if kept, err := os.ReadFile(path); err == nil && json.Unmarshal(kept, &ranking) == nil {
		return ranking, nil
	}
	if ranking, err = s.ranker.Rank(ctx, m); err != nil {
		return ranking, err
	}
	encoded, err := json.Marshal(ranking)
	if err != nil {
		return ranking, err
	}
	return ranking, atomicwriter.WriteFile(path, encoded, 0o644)
}

func (s scores) outcome(faulty []int) (o outcome) {
	for method := range s {
		o[method] = topN(s[method], faulty)
	}
	return o
}

// topN is the percentage of all lines that is read, best score first, up to and including the last faulty one.
// It is the mean over every order of the ties, so no method gains or loses by having them.
func topN(scores []float64, faulty []int) float64 {
	lowest := scores[faulty[0]]
	for _, line := range faulty {
		lowest = min(lowest, scores[line])
	}
	var above, tied, tiedFaulty float64
	for line, score := range scores {
		switch {
		case score > lowest:
			above++
		case score == lowest && slices.Contains(faulty, line):
			tied, tiedFaulty = tied+1, tiedFaulty+1
		case score == lowest:
			tied++
		}
	}
	// The last of k among n in a random order is, on average, at k(n+1)/(k+1).
	return 100 * (above + tiedFaulty*(tied+1)/(tiedFaulty+1)) / float64(len(scores))
}
