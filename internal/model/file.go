package model

import (
	"fmt"

	"cmend/internal/model/tensorfile"
)

// format's version changes when the same tensors would mean another network.
var format = tensorfile.Format{Name: "cmend-edit-model", Version: 1}

// Load reads what Save or SaveInt8 wrote. The model keeps no reference to data.
func Load(data []byte) (*Model, error) {
	m, err := load(data)
	if err != nil {
		return nil, fmt.Errorf("cannot load the model: %w", err)
	}
	return m, nil
}

func load(data []byte) (*Model, error) {
	file, err := format.Open(data)
	if err != nil {
		return nil, err
	}
	var config Config
	if err := file.Value("config", &config); err != nil {
		return nil, err
	}
	var schema Schema
	if err := file.Value("schema", &schema); err != nil {
		return nil, err
	}
	m, err := outline(config, schema)
	if err != nil {
		return nil, err
	}
	for _, p := range m.parameters {
		if p.Matrix, err = file.Matrix(p.Name, p.Rows, p.Cols); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Save returns the model as a safetensors file in float32.
func (m *Model) Save() ([]byte, error) { return m.save(false) }

// SaveInt8 returns the model in about a quarter of the size. Biases and taps, which are few, stay in float32.
func (m *Model) SaveInt8() ([]byte, error) { return m.save(true) }

func (m *Model) save(small bool) ([]byte, error) {
	var tensors []tensorfile.Tensor
	for _, p := range m.parameters {
		quantize := small && p.Role != Bias && p.Role != Filter && p.Cols > 1
		tensors = append(tensors, tensorfile.Tensor{Name: p.Name, Matrix: p.Matrix, Int8: quantize})
	}
	data, err := format.Encode(map[string]any{"config": m.config, "schema": m.schema}, tensors)
	if err != nil {
		return nil, fmt.Errorf("cannot save the model: %w", err)
	}
	return data, nil
}
