// What web/build.ts teaches esbuild to import.

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "go-wasm-exec";
