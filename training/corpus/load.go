package corpus

import "slices"

const (
	heldBack    = 20 // one program in this many, when no dev set is given
	devExamples = 500
)

// Load reads the corpus to train on, and the examples to score the model on: the real mistakes in devPaths,
// made up to a fair number with corrupted programs.
func Load[E any](label Labeller[E], trainPaths, devPaths []string, seed uint64) (train *Corpus[E], dev []E, err error) {
	trainSources, devSources, err := Split(trainPaths, devPaths)
	if err != nil {
		return nil, nil, err
	}
	if train, err = New(label, trainSources, seed); err != nil {
		return nil, nil, err
	}
	scored, err := New(label, devSources, seed+1)
	if err != nil && len(devPaths) > 0 {
		return nil, nil, err
	} else if err != nil { // too few programs to hold any back
		return train, nil, nil
	}
	dev = slices.Clone(scored.Real())
	for i := 0; len(dev) < devExamples; i++ {
		dev = append(dev, scored.Draw(i, 0))
	}
	return train, dev, nil
}

// Split reads the programs of each path. With no devPaths, it holds some of the others back.
func Split(trainPaths, devPaths []string) (train, dev [][]Program, err error) {
	if train, err = readAll(trainPaths); err != nil {
		return nil, nil, err
	}
	if len(devPaths) == 0 {
		train, dev = holdBack(train)
		return train, dev, nil
	}
	dev, err = readAll(devPaths)
	return train, dev, err
}

func readAll(paths []string) (sources [][]Program, err error) {
	for _, path := range paths {
		programs, err := Read(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, programs)
	}
	return sources, nil
}

func holdBack(sources [][]Program) (train, dev [][]Program) {
	train, dev = make([][]Program, len(sources)), make([][]Program, len(sources))
	for k, programs := range sources {
		for i, program := range programs {
			if i%heldBack == heldBack-1 {
				dev[k] = append(dev[k], program)
			} else {
				train[k] = append(train[k], program)
			}
		}
	}
	return train, dev
}
