package sequence

import (
	"errors"
	"fmt"
	"slices"

	"cmend/internal/model"
	"cmend/internal/model/tensorfile"
)

// format's version changes when the same tensors would mean another network.
var format = tensorfile.Format{Name: "cmend-sequence-model", Version: 1}

// Load reads what Save wrote, if it is a network of any size for the job that like is for.
func Load(data []byte, like Config) (*Model, error) {
	file, err := format.Open(data)
	if err != nil {
		return nil, err
	}
	var config Config
	if err := file.Value("config", &config); err != nil {
		return nil, err
	}
	// Features and symbols may have been appended since the model was trained.
	if !startsWith(like.Inputs, config.Inputs) || !startsWith(like.Outputs, config.Outputs) ||
		config.Places != like.Places || config.Longest < like.Longest {
		return nil, errors.New("it was trained for another job: it reads or writes other symbols")
	}
	m, err := outline(config)
	if err != nil {
		return nil, err
	}
	for _, p := range m.Parameters {
		if p.Matrix, err = file.Matrix(p.Name, p.Rows, p.Cols); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func startsWith[T comparable](list, start []T) bool {
	return len(start) <= len(list) && slices.Equal(list[:len(start)], start)
}

// Save returns the model as a safetensors file. Matrices are in int8, in which two 4 x 300 networks fit in 10 MB.
func (m *Model) Save() ([]byte, error) {
	var tensors []tensorfile.Tensor
	for _, p := range m.Parameters {
		tensors = append(tensors, tensorfile.Tensor{Name: p.Name, Matrix: p.Matrix, Int8: p.Role != model.Bias && p.Rows > 1})
	}
	data, err := format.Encode(map[string]any{"config": m.Config}, tensors)
	if err != nil {
		return nil, fmt.Errorf("cannot save the model: %w", err)
	}
	return data, nil
}
