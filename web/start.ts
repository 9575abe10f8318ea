// An element's first code: from a link, else from its src, else from its content.
import { messageOf } from "./answer";
import { fetchText } from "./course";
import { digest } from "./drafts";
import { programIn } from "./share";

export interface Start {
  code: string;
  /** Of its draft. */
  name: string;
  fileName?: string | undefined;
  linked?: boolean;
  /** Why it is not the code that was asked for. */
  problem?: string;
}

export function startInContent(host: HTMLElement): Start {
  const { textContent } = host.querySelector(":scope > script, :scope > pre") ?? host;
  // Less the line breaks and blanks that only lay out the HTML.
  const code = (textContent ?? "").replace(/^\n/, "").replace(/(^|\n)[ \t]*$/, "$1");
  // With an id or a src, the draft outlives a change to the page's own code.
  const source = host.getAttribute("src") || (host.id ? "" : digest(code));
  return { code, name: `${host.id || host.getAttribute("name") || ""}|${source}` };
}

export async function fetchStart(host: HTMLElement, fragment: string | undefined): Promise<Start> {
  const start = startInContent(host);
  const src = host.getAttribute("src");
  try {
    if (fragment) {
      const code = await programIn(fragment);
      return { code, name: `link|${digest(code)}`, linked: true };
    }
  } catch (error) {
    start.problem = `The program in this link was not opened. ${messageOf(error)}`;
  }
  try {
    if (src) {
      const url = new URL(src, document.baseURI);
      start.code = await fetchText(url);
      start.fileName = /[\w.-]+\.[ch]$/.exec(url.pathname)?.[0];
    }
  } catch (error) {
    start.problem = `The starting code was not loaded. ${messageOf(error)}`;
  }
  return start;
}
