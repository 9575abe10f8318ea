// Package tensorfile stores matrices and JSON values in a safetensors file that names its format and version.
package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"cmend/internal/kernel"
)

// scaleSuffix names the tensor [Rows, 1] that an int8 tensor's rows are multiplied by.
const scaleSuffix = ".scale"

// Format is a kind of file.
type Format struct {
	Name    string
	Version int
}

// Tensor is a dense matrix to store.
type Tensor struct {
	Name   string
	Matrix kernel.Matrix
	Int8   bool
}

// Encode returns the file. The same arguments give the same bytes.
func (f Format) Encode(values map[string]any, tensors []Tensor) ([]byte, error) {
	metadata := map[string]string{"format": f.Name, "version": strconv.Itoa(f.Version)}
	for key, value := range values {
		text, err := json.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("encoding the %s: %w", key, err)
		}
		metadata[key] = string(text)
	}
	views := map[string]safetensors.TensorView{}
	for _, t := range tensors {
		if err := checkFinite(t.Name, t.Matrix.Data); err != nil {
			return nil, err
		}
		var err error
		floats, name := t.Matrix, t.Name
		if t.Int8 {
			var rounded []byte
			rounded, floats = quantize(t.Matrix)
			if views[name], err = safetensors.NewTensorView(safetensors.I8, shape(t.Matrix.Rows, t.Matrix.Cols), rounded); err != nil {
				return nil, err
			}
			name += scaleSuffix
		}
		data := make([]byte, 0, 4*len(floats.Data))
		for _, v := range floats.Data {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
		if views[name], err = safetensors.NewTensorView(safetensors.F32, shape(floats.Rows, floats.Cols), data); err != nil {
			return nil, err
		}
	}
	return safetensors.Serialize(views, metadata)
}

// quantize rounds each row to multiples of its own scale, from -127 to 127.
func quantize(m kernel.Matrix) (rounded []byte, scales kernel.Matrix) {
	rounded, scales = make([]byte, len(m.Data)), kernel.NewMatrix(m.Rows, 1)
	for i := range m.Rows {
		row := m.Row(i)
		scale := max(slices.Max(row), -slices.Min(row)) / math.MaxInt8
		if scale == 0 {
			continue
		}
		scales.Data[i] = scale
		for j, v := range row {
			rounded[i*m.Cols+j] = byte(int8(math.Round(float64(v / scale))))
		}
	}
	return rounded, scales
}

// File is an opened file.
type File struct {
	metadata map[string]string
	tensors  map[string]*safetensors.TensorInfo
	data     []byte // what follows the header
}

// Open checks that data is a whole file of this format and version.
func (f Format) Open(data []byte) (*File, error) {
	headerSize, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, fmt.Errorf("the file is truncated, or is not in safetensors format (%w)", err)
	}
	metadata := header.Metadata()
	if metadata["format"] != f.Name {
		return nil, fmt.Errorf("the file's format is %q, not %q", metadata["format"], f.Name)
	}
	switch version, err := strconv.Atoi(metadata["version"]); {
	case err != nil:
		return nil, fmt.Errorf("the file's version, %q, is not a number", metadata["version"])
	case version > f.Version:
		return nil, fmt.Errorf("the file has version %d, newer than this cmend's %d; update cmend", version, f.Version)
	case version < f.Version:
		return nil, fmt.Errorf("the file has version %d, older than this cmend's %d; train again", version, f.Version)
	}
	return &File{metadata: metadata, tensors: header.Tensors(), data: data[8+headerSize:]}, nil
}

// Value decodes one of the JSON values.
func (f *File) Value(key string, into any) error {
	if err := json.Unmarshal([]byte(f.metadata[key]), into); err != nil {
		return fmt.Errorf("the file's %s is missing or damaged (%w)", key, err)
	}
	return nil
}

// Matrix returns a tensor of that shape in float32, however it is stored.
func (f *File) Matrix(name string, rows, cols int) (kernel.Matrix, error) {
	info := f.tensors[name]
	if info == nil {
		return kernel.Matrix{}, fmt.Errorf("the tensor %q is missing", name)
	}
	if want := shape(rows, cols); !slices.Equal(info.Shape, want) {
		return kernel.Matrix{}, fmt.Errorf("the tensor %q has the shape %v, not %v", name, info.Shape, want)
	}
	start, end := info.DataOffsets[0], info.DataOffsets[1]
	if end > uint64(len(f.data)) {
		return kernel.Matrix{}, fmt.Errorf("the tensor %q is truncated", name)
	}
	data, m := f.data[start:end], kernel.NewMatrix(rows, cols)
	switch info.DType {
	case safetensors.F32:
		for i := range m.Data {
			m.Data[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case safetensors.I8:
		scales, err := f.Matrix(name+scaleSuffix, rows, 1)
		if err != nil {
			return kernel.Matrix{}, err
		}
		for i, scale := range scales.Data {
			for j, v := range data[i*cols:][:cols] {
				m.Data[i*cols+j] = scale * float32(int8(v))
			}
		}
	default:
		return kernel.Matrix{}, fmt.Errorf("the tensor %q is %v, not F32 or I8", name, info.DType)
	}
	return m, checkFinite(name, m.Data)
}

func shape(rows, cols int) []uint64 { return []uint64{uint64(rows), uint64(cols)} }

func checkFinite(name string, values []float32) error {
	for _, v := range values {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return fmt.Errorf("the tensor %q holds %v, which is not a finite number", name, v)
		}
	}
	return nil
}
