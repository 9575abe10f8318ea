// Runs students' programs. It takes the steps that run.Module describes, in internal/run/host.go.

/** As in internal/sandbox. Fuel stops a program long before. */
const TIME_MS = 20_000;

interface Program {
  input(size: number): number;
  start(): void;
  report(overflowed: number): number;
}

export type Ending = { report: Uint8Array } | { late: true };

class Late extends Error {}

export function compileNow(bytes: Uint8Array): { module: WebAssembly.Module } {
  return { module: new WebAssembly.Module(bytes as BufferSource) };
}

export function runProgram(runtime: WebAssembly.Module, module: WebAssembly.Module, input: Uint8Array): Ending {
  const deadline = performance.now() + TIME_MS;
  const clock_time_get = () => {
    if (performance.now() > deadline) throw new Late();
    return 0;
  };
  const library = new WebAssembly.Instance(runtime, { host: { clock_time_get } }).exports;
  const program = new WebAssembly.Instance(module, { runtime: library }).exports as unknown as Program;
  const memory = library.memory as WebAssembly.Memory;

  // Each call may grow the memory, which replaces its buffer.
  const inputAt = program.input(input.length) >>> 0;
  new Uint8Array(memory.buffer).set(input, inputAt);
  let overflowed = 0;
  try {
    program.start();
  } catch (error) {
    if (error instanceof Late) return { late: true };
    // Browsers differ in what they throw for a full stack, but a trap is always a RuntimeError.
    overflowed = Number(!(error instanceof WebAssembly.RuntimeError));
  }
  try {
    const at = program.report(overflowed) >>> 0;
    return { report: new Uint8Array(memory.buffer, at + 4, new DataView(memory.buffer).getUint32(at, true)) };
  } catch {
    return { report: new Uint8Array() }; // the program has wrecked the runtime's data
  }
}
