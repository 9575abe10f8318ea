// frame.js: one element in an iframe, set up by the address and driven by postMessage. See docs/embedding.md.
import { messageOf } from "./answer";
import type { CMend } from "./element";

/** Every message carries it as `cmend`, which also tells ours from the page's other messages. */
const VERSION = 1;
const ATTRIBUTES = ["src", "course", "help", "assignment", "theme", "readonly"];

const query = new URLSearchParams(location.search);

/** The one origin whose messages are obeyed, and to which any are sent. */
function parentOrigin(): string | undefined {
  const given = query.get("origin")?.replace(/\/$/, "");
  if (given === undefined) return undefined;
  if (!URL.canParse(given) || !/^https?:/.test(given) || new URL(given).origin !== given) {
    throw new Error(`origin is "${given}", and must be a site's address with no path, like https://cs.example.edu.`);
  }
  // Or else any site could read this one's files through the editor.
  if (query.has("src") && given !== location.origin) {
    throw new Error('src cannot be used with another site as origin; send the code in a "set" message.');
  }
  return given;
}

function createElement(): CMend {
  const element = document.createElement("c-mend") as CMend;
  for (const name of ATTRIBUTES) {
    const value = query.get(name);
    if (value !== null) element.setAttribute(name, value);
  }
  // Whoever writes a link must not get to choose where this site's students send their code.
  const backend = query.get("backend");
  if (backend === "none") element.setAttribute("backend", backend);
  else if (backend !== null) throw new Error('backend can only be "none" here; settings.json names the server.');
  // A draft would be handed to whichever site frames this page next.
  element.setAttribute("drafts", "off");
  // Not URLSearchParams, which reads the + of i++ as a space, unless it is escaped.
  const code = /^#code=(.*)/s.exec(location.hash)?.[1];
  if (code !== undefined)
    element.code = new URLSearchParams(`c=${code.replace(/[+&]/g, encodeURIComponent)}`).get("c") ?? "";
  element.style.height = "100dvh";
  return element;
}

async function obey(element: CMend, type: unknown, code: unknown): Promise<object> {
  if (type === "get") return { code: element.code };
  if (type === "fix") return { answer: await element.fix() };
  if (type !== "set") throw new Error('The type of a message must be "set", "get" or "fix".');
  if (typeof code !== "string") throw new Error('A "set" message needs its code as a string.');
  element.code = code;
  return {};
}

function talk(element: CMend, origin: string): void {
  const post = (message: object) => parent.postMessage({ cmend: VERSION, ...message }, origin);
  addEventListener("message", async (event) => {
    if (event.source !== parent || event.origin !== origin || event.data?.cmend === undefined) return;
    const { cmend, type, id, code } = event.data;
    try {
      if (cmend !== VERSION) throw new Error(`This frame speaks version ${VERSION} of the messages.`);
      post({ type: "reply", id, ...(await obey(element, type, code)) });
    } catch (error) {
      post({ type: "error", id, error: messageOf(error) });
    }
  });
  element.addEventListener("input", () => post({ type: "input", code: element.code }));
  element.addEventListener("cmend-result", (event) => post({ type: "result", answer: (event as CustomEvent).detail }));
  post({ type: "ready" });
}

const main = document.querySelector("main") ?? document.body;
try {
  const origin = parentOrigin();
  if (!customElements.get("c-mend")) throw new Error("embed.js did not load; reload the page.");
  const element = createElement();
  // The style is set here because a host's policy may forbid a <style>.
  document.body.style.margin = "0";
  const theme = query.get("theme");
  if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
  main.append(element);
  if (origin && parent !== window) talk(element, origin);
} catch (error) {
  main.role = "alert";
  main.textContent = `cmend cannot start in this frame: ${messageOf(error)}`;
}
