//go:build !js

package weights

import _ "embed"

// The models that no wasm build carries.
var (
	//go:embed rewriter.safetensors
	Rewriter []byte
	//go:embed deepfix-typos.safetensors
	DeepFixTypos []byte
	//go:embed deepfix-names.safetensors
	DeepFixNames []byte
)
