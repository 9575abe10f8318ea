package work

import (
	"sync"

	"cmend/backend/class"
	"cmend/internal/engine"
	"cmend/internal/propose"
)

// engines puts a job's model into an engine. It keeps the latest one loaded.
type engines struct {
	base engine.Engine

	mutex sync.Mutex
	id    string
	tuned engine.Engine
}

func (e *engines) with(model *class.Model) (engine.Engine, error) {
	if model == nil {
		return e.base, nil
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.id != model.ID {
		proposer, err := engine.LoadProposer(model.Weights)
		if err != nil {
			return engine.Engine{}, err
		}
		e.id, e.tuned = model.ID, engine.Engine{Proposer: proposer, Compiler: e.base.Compiler}
		if second, ok := e.base.Second.(propose.Network); ok {
			second.Model = proposer.(propose.Network).Model
			e.tuned.Second = second
		}
	}
	return e.tuned, nil
}
