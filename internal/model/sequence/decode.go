package sequence

import (
	"cmp"
	"math"
	"slices"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

// Job asks what a network makes of one input.
type Job struct {
	Input
	// Beam is how many outputs to search for, and Longest is the most symbols that one may have.
	Beam, Longest int
	// Given is outputs to score.
	Given [][]int32
}

// Result answers a Job.
type Result struct {
	Found []Output // the likeliest first
	Given []Output
	State []float32 // of the encoder's top layer, after the last token
}

// Output is what a network writes, without its End.
type Output struct {
	Symbols []int32
	Cost    float32 // -log of its probability
	// Attention has, for each symbol and for End, the weight that each token of the input had.
	Attention [][]float32
}

// Decoder is a Runner, or something that hands jobs to one.
type Decoder interface {
	Decode(jobs []Job) ([]Result, error)
}

// hypothesis is the start of an output.
type hypothesis struct {
	Output
	job   int
	given int   // its index in Job.Given, or else searched
	row   int32 // of the decoder, which has its state before its last symbol
}

const searched = -1

func (h hypothesis) last() int32 {
	if len(h.Symbols) == 0 {
		return End
	}
	return h.Symbols[len(h.Symbols)-1]
}

// Decode answers all the jobs in one batch.
func (r *Runner) Decode(jobs []Job) ([]Result, error) {
	inputs, results := make([]Input, len(jobs)), make([]Result, len(jobs))
	var live []hypothesis
	rows, longest := 0, 0
	for i, job := range jobs {
		if err := r.Config.Check(job.Input, job.Given...); err != nil {
			return nil, err
		}
		inputs[i], results[i].Given = job.Input, make([]Output, len(job.Given))
		rows, longest = rows+max(job.Beam+len(job.Given), 1), max(longest, job.Tokens.Len())
		if job.Beam > 0 {
			live = append(live, hypothesis{job: i, given: searched, row: int32(i)})
		}
		for k := range job.Given {
			live = append(live, hypothesis{job: i, given: k, row: int32(i)})
		}
	}
	p := &pass{Runner: r, d: &device.Scope{Device: r.memory.Device}}
	defer p.d.Close()
	p.encode(inputs)
	states := device.Fetch(p.d, p.last[len(p.last)-1])
	for i := range results {
		results[i].State = states.Row(i)
	}
	for dec := p.newDecoder(rows, longest); len(live) > 0 && p.d.Err() == nil; {
		symbols, tokens := dec.step(live)
		live = r.extend(jobs, results, live, symbols, tokens)
	}
	return results, p.d.Err()
}

// choice is a symbol that may come next in a hypothesis.
type choice struct {
	row, symbol int32
	cost        float32 // of the whole hypothesis with it
}

// extend gives each hypothesis its next symbol, and moves those that end to the results.
func (r *Runner) extend(jobs []Job, results []Result, live []hypothesis, symbols, tokens matrix) (next []hypothesis) {
	var chosen []choice
	beams := make([][]choice, len(jobs))
	for i := range live {
		h, job := &live[i], jobs[live[i].job]
		attention := tokens.Row(i)[:job.Tokens.Len()]
		odds := r.probabilities(job.Twins, len(h.Symbols), symbols.Row(i), attention)
		kernel.Softmax(attention, attention)
		h.Attention, h.row = append(slices.Clip(h.Attention), attention), int32(i)
		choose := func(symbol int32) choice {
			return choice{h.row, symbol, h.Cost - float32(math.Log(float64(odds[symbol])+math.SmallestNonzeroFloat32))}
		}
		switch {
		case h.given != searched && len(h.Symbols) < len(job.Given[h.given]):
			chosen = append(chosen, choose(r.first(job.Twins, len(h.Symbols), job.Given[h.given][len(h.Symbols)])))
		case h.given != searched:
			chosen = append(chosen, choose(End))
		case len(h.Symbols) >= job.Longest:
			beams[h.job] = append(beams[h.job], choose(End))
		default:
			const unlikely = 1e-5
			for symbol, p := range odds {
				if p > unlikely {
					beams[h.job] = append(beams[h.job], choose(int32(symbol)))
				}
			}
		}
	}
	for j, beam := range beams {
		slices.SortStableFunc(beam, func(a, b choice) int { return cmp.Compare(a.cost, b.cost) })
		chosen = append(chosen, beam[:min(len(beam), jobs[j].Beam)]...)
	}
	for _, c := range chosen {
		h := live[c.row]
		h.Cost = c.cost
		result, beam := &results[h.job], jobs[h.job].Beam
		switch {
		case h.given == searched && len(result.Found) == beam && h.Cost >= result.Found[beam-1].Cost: // it can only get worse
		case c.symbol != End:
			h.Symbols = append(slices.Clip(h.Symbols), c.symbol)
			next = append(next, h)
		case h.given != searched:
			result.Given[h.given] = h.Output
		default:
			result.Found = append(result.Found, h.Output)
			slices.SortStableFunc(result.Found, func(a, b Output) int { return cmp.Compare(a.Cost, b.Cost) })
			result.Found = result.Found[:min(len(result.Found), beam)]
		}
	}
	return next
}

// probabilities returns that of each symbol, at a step. The first of some twins gets those of them all.
func (r *Runner) probabilities(twins []int32, step int, symbols, tokens []float32) []float32 {
	odds := slices.Clone(symbols)
	if r.Config.Places > 0 {
		odds = append(odds, tokens...)
	}
	kernel.Softmax(odds, odds)
	for symbol := int32(len(symbols)); int(symbol) < len(odds); symbol++ {
		if first := r.first(twins, step, symbol); first != symbol {
			odds[first], odds[symbol] = odds[first]+odds[symbol], 0
		}
	}
	return odds
}

// first returns the symbol that stands for all that mean the same at a step.
func (m *Model) first(twins []int32, step int, symbol int32) int32 {
	if _, token := m.Config.Fed(symbol); token >= 0 && step >= m.Config.Places {
		return symbol - token + twins[token]
	}
	return symbol
}

// Alike appends to dst the symbols that mean the same as one at a step, the first of them first.
func (m *Model) Alike(dst []int32, input Input, step int, symbol int32) []int32 {
	first := m.first(input.Twins, step, symbol)
	dst = append(dst, first)
	if outputs := int32(len(m.Config.Outputs)); first >= outputs {
		for other := first + 1; other < outputs+int32(len(input.Twins)); other++ {
			if m.first(input.Twins, step, other) == first {
				dst = append(dst, other)
			}
		}
	}
	return dst
}
