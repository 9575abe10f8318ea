package ops

// Forest gives rows to the tokens of several sequences, for a recurrent layer. Sequences share the rows of
// their common start. Rows lie in waves, the first tokens first, so that a wave is one matrix product.
// It is filled anew before each run of the graph.
type Forest struct {
	// Waves has a group for each position. Its Capacity must be set.
	Waves Groups
	// Paths lists the rows of each sequence.
	Paths Lists

	nodes []node // for each row
}

type node struct {
	parent int32 // the row before, or root
	token  int32
}

const root = -1

// Fill lays out the sequences. Their tokens must fit the capacity.
func (f *Forest) Fill(sequences [][]int32) {
	f.Waves.Reset()
	f.Paths.Reset()
	f.nodes = f.nodes[:0]
	longest := 0
	for _, sequence := range sequences {
		f.Paths.Add(sequence...) // each token is replaced by its row below
		longest = max(longest, len(sequence))
	}
	wave := map[node]int32{}
	for position := range longest {
		clear(wave)
		for i, sequence := range sequences {
			if position >= len(sequence) {
				continue
			}
			path, n := f.Paths.At(i), node{root, sequence[position]}
			if position > 0 {
				n.parent = path[position-1]
			}
			row, shared := wave[n]
			if !shared {
				row = int32(len(f.nodes))
				wave[n], f.nodes = row, append(f.nodes, n)
			}
			path[position] = row
		}
		f.Waves.Add(len(wave))
	}
}
