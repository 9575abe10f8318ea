// The Cloudflare Worker. It serves the page's files itself, and starts Go (main.go) only for the API.
import "go-wasm-exec";
import program from "./edge.wasm";

interface Env {
  ASSETS: { fetch(request: Request): Promise<Response> };
  BACKEND?: string;
  BACKEND_SECONDS?: string;
  ALLOW_ORIGINS?: string;
}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Between the backend's own limit and the page's, so that the nearest reason wins. */
const BACKEND_SECONDS = 65;

export default {
  fetch(request: Request, env: Env): Promise<Response> {
    const { pathname } = new URL(request.url);
    return pathname.startsWith("/api/") || pathname === "/healthz" ? api(request, env) : file(request, env);
  },
};

const settingsFile = (request: Request, env: Env) =>
  env.ASSETS.fetch(new Request(new URL("/settings.json", request.url)));

async function file(request: Request, env: Env): Promise<Response> {
  const url = new URL(request.url);
  if (url.pathname === "/") url.pathname = "/index.html";
  // With no compiler behind the edge, the page has nothing to gain by sending code.
  const found =
    url.pathname === "/settings.json" && env.BACKEND
      ? Response.json({ ...(await (await settingsFile(request, env)).json()), backend: "api/v1/fix" })
      : await env.ASSETS.fetch(new Request(url, request));
  const response = new Response(found.body, found);
  response.headers.set("Access-Control-Allow-Origin", "*");
  response.headers.set("Cross-Origin-Resource-Policy", "cross-origin");
  response.headers.set("X-Content-Type-Options", "nosniff");
  response.headers.set("Cache-Control", "no-cache");
  return response;
}

async function api(request: Request, env: Env): Promise<Response> {
  const patience = 1000 * (Number(env.BACKEND_SECONDS) || BACKEND_SECONDS);
  const forGo = {
    SETTINGS: await (await settingsFile(request, env)).text(),
    BACKEND: env.BACKEND ?? "",
    ALLOW_ORIGINS: env.ALLOW_ORIGINS ?? "",
    NETWORK: {
      // The library's client takes no deadline. A caller that hangs up ends the backend's work too.
      async fetch(onward: Request, init: RequestInit) {
        const signal = AbortSignal.any([request.signal, AbortSignal.timeout(patience)]);
        const response = await fetch(onward, { ...init, signal });
        if (!response.body) throw new Error("no body"); // the library would panic
        return response;
      },
    },
  };
  const binding = {} as { handleRequest(request: Request): Promise<Response> };
  const go = new Go();
  return new Promise((resolve) => {
    // Not at once: Go is in the middle of calling us.
    const ready = () => queueMicrotask(() => binding.handleRequest(request).then(resolve, failed));
    const failed = () => resolve(Response.json({ error: "The server failed on this program." }, { status: 500 }));
    const instance = new WebAssembly.Instance(program, { ...go.importObject, workers: { ready } });
    // syumai/workers reads this global as Go starts, before another request can replace it.
    Object.assign(globalThis, { context: { env: forGo, binding } });
    go.run(instance).then(failed, failed); // Go ends before it has answered only if it panics
  });
}
