// Apart from expose.ts, as esbuild cannot give an injected file a constant that is an object.
export const build = BUILD.id;
