// Workers hand over a .wasm import already compiled.
declare const program: WebAssembly.Module;
export default program;
