// The service worker. Each build has a cache of its own, filled whole or not at all; docs/offline.md has the rules.
import type { BuiltFile } from "./files";

declare const self: ServiceWorkerGlobalScope;
/** The files of a first visit. */
declare const FILES: BuiltFile[];

/** How long a file that is also kept here is waited for. */
const PATIENCE_MS = 3_000;
/** Tabs that were opened before an update still load their own build's files. */
const BUILDS_KEPT = 3;

const { scope } = self.registration;
// One origin may hold several copies of cmend.
const cachePrefix = `cmend-1 ${scope} `;
const cacheOf = (build: string) => cachePrefix + build;
const PAGE = "index.html";
const MODEL = BUILD.quick.weights.name;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const name = (url.origin + url.pathname).replace(scope, "") || PAGE;
  if (event.request.method !== "GET" || !FILES.some((file) => file.name === name)) return;
  event.respondWith(respond(event, name, name.endsWith(".html") ? null : url.searchParams.get("v")));
});

async function install(): Promise<void> {
  const fetched = await Promise.all(
    FILES.map(async ({ name, integrity = "" }) => {
      const response = await fetch(`${name}?v=${BUILD.id}`, { cache: "no-cache", integrity });
      if (!(await belongs(name, response))) throw new Error(`${name} is missing, or of another build`);
      // A copy, as a host may have redirected (index.html to ./), and a page cannot be answered with a redirect.
      return [name, new Response(await response.blob(), response)] as const;
    }),
  );
  const cache = await caches.open(cacheOf(BUILD.id));
  // One by one, with the page last: a cache that has it is whole.
  fetched.sort(([a], [b]) => Number(a === PAGE) - Number(b === PAGE));
  for (const [name, response] of fetched) await cache.put(name, response);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  // keys() lists the oldest first.
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheOf(BUILD.id));
  await Promise.all(older.slice(0, 1 - BUILDS_KEPT).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** Whether a response is this build's file, as opposed to an error, a login page or a later build's. */
async function belongs(name: string, response: Response): Promise<boolean> {
  if (!response.ok) return false;
  if (name.endsWith(".html")) return (await response.clone().text()).includes(BUILD.id);
  return !response.headers.get("Content-Type")?.startsWith("text/html");
}

async function respond(event: FetchEvent, name: string, build: string | null): Promise<Response> {
  const cacheName = cacheOf(build ?? BUILD.id);
  const kept = await caches.match(name, { cacheName });
  if (!kept) return fetch(event.request);
  if (build && name !== MODEL) return kept;

  // What a site may change between builds: a page, settings.json, the model.
  const fresh = build ? freshModel(event.request, build) : fetch(event.request, { cache: "no-cache" });
  const stored = fresh.then(async (response) => {
    const changes = name === MODEL || name === "settings.json" || name.endsWith(".html");
    const copy = response.clone();
    if (changes && (await belongs(name, copy))) await (await caches.open(cacheName)).put(name, copy);
  });
  event.waitUntil(stored.catch(() => {}));
  return Promise.race([
    fresh.then(async (response) => ((await usable(name, response)) ? response : kept)).catch(() => kept),
    new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept)),
  ]);
}

/** A later build's page is shown only once all of that build is here. What is not cmend's page passes. */
async function usable(name: string, response: Response): Promise<boolean> {
  if (response.status >= 500) return false;
  const build = name.endsWith(".html") && /embed\.js\?v=(\w+)/.exec(await response.clone().text())?.[1];
  if (!build || build === BUILD.id) return true;
  await self.registration.update();
  const { installing } = self.registration;
  if (installing) await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  return (await caches.match(PAGE, { cacheName: cacheOf(build) })) !== undefined;
}

/** A later build's model may not fit this build's engine. */
async function freshModel(request: Request, build: string): Promise<Response> {
  const model = await fetch(request);
  const version = await (await fetch("version.json", { cache: "no-cache" })).json();
  if (version.build !== build || !model.ok) throw new Error("the server has no model for this build");
  return model;
}
