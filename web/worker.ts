// The quick tier's Web Worker, which holds wasm/main.go.
import { compile, serve } from "./engine";

serve(({ engine }) => compile(engine));
