// What web/build.ts teaches esbuild to import.

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "go-wasm-exec";

/** What the build knows of its own files. The page's scripts and the service worker have it. */
declare const BUILD: import("./files").Build;
