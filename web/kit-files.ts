// Takes the place of fetch and import.meta.url in the USB kit. A page on file:// may fetch nothing, but it may run
// the scripts beside it. So each file NAME is there as NAME.js, which calls cmendFile with JSON or with base64.

type Carrier = HTMLScriptElement & { carries?: string | object };

export const scriptUrl = (document.currentScript as HTMLScriptElement).src;

Object.assign(window, {
  cmendFile(content: string | object) {
    (document.currentScript as Carrier).carries = content;
  },
});

export async function fetch(address: string | URL, init?: RequestInit): Promise<Response> {
  const url = new URL(address, document.baseURI);
  if (!url.href.startsWith(new URL(".", scriptUrl).href)) return window.fetch(url, init);
  url.pathname += ".js";
  const script: Carrier = Object.assign(document.createElement("script"), { src: url.href });
  await new Promise((resolve, reject) => {
    Object.assign(script, { onload: resolve, onerror: () => reject(new TypeError(`${url} is missing`)) });
    document.head.append(script);
  }).finally(() => script.remove());
  const { carries = "" } = script;
  // Through fetch, which checks the hash and heeds the signal.
  return typeof carries === "string" ? window.fetch(`data:;base64,${carries}`, init) : Response.json(carries);
}
