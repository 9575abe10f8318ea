// The full tier: what an element asks of the server. Every rejection is a sentence, or the signal's reason.
import type { Answer } from "./answer";
import { lowerHelp } from "./course";
import { Link, Unreachable } from "./link";
import type { Settings } from "./settings";

export { Unreachable };

const SLOW_MS = 4_000;
/** Longer than the server's own limit, so that its reason gets here first. */
const ANSWER_MS = 70_000;
/** The server closes a websocket for a larger message, and other elements' requests would go with it. */
const MAX_MESSAGE_BYTES = 6 << 20;

const links = new Map<string, Link>();

function linkTo({ backend }: Settings): Link {
  if (!backend) throw new Error("This page has no server.");
  const link = links.get(backend) ?? new Link(backend);
  links.set(backend, link);
  return link;
}

/**
 * onSent is called when the code leaves the browser, which it may never do. Aborting the signal stops the server's
 * work. onSlow is called once if the answer keeps the student waiting.
 */
export async function fullFix(
  settings: Settings,
  code: string,
  onSent: () => void,
  signal?: AbortSignal,
  onSlow?: () => void,
): Promise<Answer> {
  const answer = (await ask(settings, "fix", { code, confirm: true }, { onSent, signal, onSlow })) as
    | Answer
    | undefined;
  if (!Array.isArray(answer?.fixes)) throw new Error("The server's answer could not be read.");
  // A server from before requests had a course gives the step of its own course.
  if (lowerHelp(answer.help, settings.dialect.help) !== answer.help) {
    throw new Error("The server is too old to keep to this course's step of help.");
  }
  return answer;
}

/** After an Unreachable, resolves when it is worth asking again. */
export function serverBack(settings: Settings, signal: AbortSignal): Promise<void> {
  return linkTo(settings).back(signal);
}

interface Progress {
  onSent: () => void;
  signal: AbortSignal | undefined;
  onSlow: (() => void) | undefined;
}

async function ask(settings: Settings, type: string, request: object, progress: Progress): Promise<unknown> {
  const { onSent, signal, onSlow } = progress;
  signal?.throwIfAborted();
  const body = { ...request, course: settings.forServer };
  if (new Blob([JSON.stringify(body)]).size > MAX_MESSAGE_BYTES) throw new Error("This is too large for the server.");

  const stop = new AbortController();
  const cancel = () => stop.abort(signal?.reason);
  signal?.addEventListener("abort", cancel);
  const slow = setTimeout(() => onSlow?.(), SLOW_MS);
  const late = setTimeout(() => stop.abort(new Unreachable("The server did not answer in time.")), ANSWER_MS);
  try {
    return await linkTo(settings).ask(type, body, stop.signal, onSent);
  } finally {
    clearTimeout(slow);
    clearTimeout(late);
    signal?.removeEventListener("abort", cancel);
  }
}
