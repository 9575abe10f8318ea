/** settings.json. dist/ has a default, and `cmend serve` makes its own. */
export interface Settings {
  version: 1;
  /** The engine's source.Dialect, passed on unread. */
  dialect: object;
  /** The websocket's address, relative to the file. Without it no code leaves the browser. */
  backend?: string;
}

/** The address of a file that lies beside embed.js. */
export function fileUrl(name: string): URL {
  return new URL(name, import.meta.url);
}

let loading: Promise<Settings> | undefined;

export function loadSettings(): Promise<Settings> {
  loading ??= fetchSettings().catch((cause: unknown) => {
    loading = undefined;
    throw new Error("cmend could not load its settings; check the connection and try again.", { cause });
  });
  return loading;
}

async function fetchSettings(): Promise<Settings> {
  const response = await fetch(fileUrl("settings.json"));
  if (!response.ok) throw new Error(`settings.json: HTTP ${response.status}`);
  return response.json();
}
