package main

import (
	"strings"
	"testing"
)

func TestDeviceWithoutAGPU(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "-1")
	for wish, want := range map[string]string{"cpu": "it was asked for", "auto": "cannot", "cuda": "--device cpu needs no GPU"} {
		var log strings.Builder
		_, err := deviceFlags{wish}.open(&log)
		if wish == "cuda" && err != nil {
			log.WriteString(err.Error())
		} else if !strings.HasPrefix(log.String(), "Using the CPU") {
			t.Errorf("%s did not choose the CPU: %v", wish, err)
		}
		if !strings.Contains(log.String(), want) {
			t.Errorf("%s says %q, want %q", wish, &log, want)
		}
	}
}
