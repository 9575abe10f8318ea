package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"cmend/internal/deepfix"
	"cmend/internal/engine"
	"cmend/internal/model/sequence"
	"cmend/internal/model/weights"
	"cmend/internal/propose"
	"cmend/internal/rewrite"
	"cmend/internal/textfile"
)

// The files that `cmend train` writes.
const (
	editFile     = "edit.safetensors"
	rewriterFile = "rewriter.safetensors"
	typosFile    = "deepfix-typos.safetensors"
	namesFile    = "deepfix-names.safetensors"
)

var builtInWeights = map[string][]byte{
	editFile: weights.Edit, rewriterFile: weights.Rewriter, typosFile: weights.DeepFixTypos, namesFile: weights.DeepFixNames,
}

// models loads what --model names.
type models struct {
	// start puts a network on a device.
	start func(*sequence.Model) sequence.Decoder
	quick bool // there is no use for a rewriter
	// folder, unless it is empty, has files that replace the built-in ones.
	folder string
}

func (m models) load(name string) (e engine.Engine, err error) {
	switch {
	case name == "edit":
		return m.withRewriter()
	case name == "edit-alone":
		e.Proposer, err = engine.LoadProposer(weights.Edit)
	case name == "frequency":
		e.Proposer, err = engine.FrequencyProposer(weights.Edit)
	case name == "deepfix":
		return m.deepFix()
	case filepath.Ext(name) == ".safetensors":
		var file []byte
		if file, err = os.ReadFile(name); err != nil {
			return e, textfile.Plain(err)
		}
		e.Proposer, err = engine.LoadProposer(file)
	default:
		return m.fromFolder(name)
	}
	return e, err
}

func (m models) fromFolder(folder string) (engine.Engine, error) {
	switch m.folder = folder; {
	case m.has(typosFile) || m.has(namesFile):
		return m.deepFix()
	case m.has(editFile) || m.has(rewriterFile):
		return m.withRewriter()
	}
	return engine.Engine{}, errors.New("there is no such model; choose edit, edit-alone, deepfix, frequency, " +
		"or the path of a .safetensors file or of a folder that `cmend train` wrote")
}

func (m models) has(file string) bool {
	_, err := os.Stat(filepath.Join(m.folder, file))
	return m.folder != "" && err == nil
}

// open names the file in any error.
func open[T any](m models, file string, load func([]byte) (T, error)) (loaded T, err error) {
	data := builtInWeights[file]
	if m.has(file) {
		data, err = os.ReadFile(filepath.Join(m.folder, file))
	}
	if err == nil {
		loaded, err = load(data)
	}
	if err != nil {
		return loaded, fmt.Errorf("%s: %w", file, textfile.Plain(err))
	}
	return loaded, nil
}

func (m models) withRewriter() (e engine.Engine, err error) {
	if e.Proposer, err = open(m, editFile, engine.LoadProposer); err != nil || m.quick {
		return e, err
	}
	network, err := open(m, rewriterFile, rewrite.Load)
	if err != nil {
		return e, err
	}
	both := e.Proposer.(propose.Network)
	both.Revise = rewrite.Rewriter{Config: network.Config, Decoder: m.start(network)}.Revise
	e.Second = both
	return e, nil
}

func (m models) deepFix() (engine.Engine, error) {
	typos, err := open(m, typosFile, deepfix.Load)
	if err != nil {
		return engine.Engine{}, err
	}
	names, err := open(m, namesFile, deepfix.Load)
	if err != nil {
		return engine.Engine{}, err
	}
	return engine.Engine{Alone: deepfix.System{Typos: m.start(typos), Names: m.start(names)}}, nil
}
