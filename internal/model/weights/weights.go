// Package weights embeds the trained models. It stands apart from package model because the browser
// fetches its own, smaller copy.
package weights

import _ "embed"

// Edit is the edit model, as `cmend train` wrote it.
//
//go:embed edit.safetensors
var Edit []byte
