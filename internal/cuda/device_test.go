package cuda_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"cmend/internal/cuda"
	"cmend/internal/cuda/cudatest"
	"cmend/internal/device"
	"cmend/internal/device/selfcheck"
	"cmend/internal/kernel"
)

func TestOperatorsAgreeWithTheCPU(t *testing.T) {
	d := cudatest.Open(t)
	free := d.FreeBytes()
	var users sync.WaitGroup
	for _, size := range []selfcheck.Size{{Rows: 160, Width: 35}, {Rows: 64, Width: 32}, {Rows: 3, Width: 1}, {Rows: 1, Width: 5}, {Rows: 0, Width: 5}} {
		users.Go(func() {
			results, err := selfcheck.Run(d, size)
			if err != nil {
				t.Errorf("%+v: %v", size, err)
			}
			for _, r := range results {
				if !(r.Difference < selfcheck.Tolerance/10) {
					t.Errorf("%+v: %+v", size, r)
				}
			}
		})
	}
	users.Wait()
	if all := slices.Sorted(slices.Values(cudatest.Kernels())); !slices.Equal(d.Launched(), all) {
		t.Errorf("the kernels that ran are %v, want %v", d.Launched(), all)
	}
	if d.FreeBytes() != free {
		t.Errorf("%d bytes were not freed", free-d.FreeBytes())
	}
}

func choose(t *testing.T, wish string) (choice cuda.Choice, said *[]string) {
	t.Helper()
	said = new([]string)
	choice, err := cuda.Choose(wish, func(sentence string) { *said = append(*said, sentence) })
	if err != nil {
		t.Fatal(err)
	}
	return choice, said
}

func expectSaid(t *testing.T, said *[]string, wants ...string) {
	t.Helper()
	if !slices.EqualFunc(*said, wants, strings.Contains) {
		t.Errorf("it said %q, want %q", *said, wants)
	}
}

func TestAutoGoesOnWithTheCPUWhenMemoryRunsOut(t *testing.T) {
	cudatest.StandIn(t)
	choice, said := choose(t, "auto")
	gpu, ok := choice.Device.(*cuda.Device)
	if !ok {
		t.Fatal(*said)
	}
	free, unrelated := gpu.FreeBytes(), errors.New("unrelated")
	if err := choice.Run(func(device.Device) error { return unrelated }); !errors.Is(err, unrelated) {
		t.Errorf("the error is %v", err)
	}
	var sum float32
	err := choice.Run(func(d device.Device) error {
		scope := &device.Scope{Device: d}
		defer scope.Close()
		x := scope.Share(kernel.Shape([]float32{3}, 1, 1))
		if d == gpu {
			x = scope.New(1<<30, 1).Slice(7, 8)
		}
		d.Combine(x, 1, x, 1, x)
		sum = device.Fetch(d, x).Data[0]
		return d.Err()
	})
	if err != nil || sum != 6 || !errors.Is(gpu.Err(), cuda.ErrOutOfMemory) || gpu.FreeBytes() != free {
		t.Errorf("got %v and %v; the GPU has the error %v, and lost %d bytes", sum, err, gpu.Err(), free-gpu.FreeBytes())
	}
	expectSaid(t, said, "Using the GPU (stand-in): it agrees", "): the GPU is out of memory: 4096 MiB more are needed, and 1023 of its 1024 are free")
}

func TestCudaDoesNotGiveWayToTheCPU(t *testing.T) {
	cudatest.StandIn(t)
	choice, said := choose(t, "cuda")
	expectError(t, choice.Run(func(d device.Device) error {
		d.Free(d.New(1<<16, 1<<15))
		return d.Err()
	}), "65536 x 32768 is too large")
	expectSaid(t, said, "Using the GPU (stand-in): it was asked for.")
}

func TestAutoRefusesAGPUThatMiscalculates(t *testing.T) {
	cudatest.StandIn(t)
	t.Setenv("STANDIN_MISCALCULATES", "1")
	choice, said := choose(t, "auto")
	if choice.Device != (device.CPU{}) {
		t.Errorf("it chose %s", choice.Device.Name())
	}
	expectSaid(t, said, "fails the self-check: its MatMulAdd differs")
}

// NVIDIA's stub is a driver that loads, and fails every call.
func TestADriverThatDoesNotStart(t *testing.T) {
	root := t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(root, "lib"), 0o755),
		os.Symlink(filepath.Join(cudatest.Toolkit(t), "lib/stubs/libcuda.so"), filepath.Join(root, "lib/libcuda.so.1"))); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CUDA_PATH", root)
	_, said := choose(t, "auto")
	expectSaid(t, said, "Using the CPU")
	_, err := cuda.Choose("cuda", nil)
	expectError(t, err, "the GPU cannot start", "CUDA error 34")
}
