// The full tier: what an element asks of the server. Every rejection is a sentence, or the signal's reason.
import type { Answer } from "./answer";
import type { Route } from "./check";
import { type Course, lowerHelp, type Test } from "./course";
import { Link } from "./link";
import type { Settings } from "./settings";
import { UNREADABLE, Unreachable } from "./transports";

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

/** Whether the route's server has said that it keeps code. */
export function keepsCode({ server, settings }: Route): boolean {
  return server !== undefined && linkTo(settings).keepsCode;
}

/** Asks the route's server whether it keeps code, so that the student can know before any is sent. */
export function enquire({ server, settings }: Route): void {
  if (server) linkTo(settings).enquire();
}

export interface Progress {
  /** Called when the code leaves the browser, which it may never do. */
  onSent?: () => void;
  /** Aborting it stops the server's work. */
  signal?: AbortSignal | undefined;
  /** Called once if the answer keeps the student waiting. */
  onSlow?: (() => void) | undefined;
}

export async function fullFix(route: Route, code: string, progress: Progress): Promise<Answer> {
  const answer = await ask<Answer>(route, "fix", { code, confirm: true, attention: true }, progress);
  if (!Array.isArray(answer.fixes)) throw new Error(UNREADABLE);
  return answer;
}

/** Resolves to the JSON of POST /api/v1/run, which the caller gives its type. */
export function fullRun<T>(
  route: Route,
  request: { code: string; stdin: string },
  progress: Progress = {},
): Promise<T> {
  return ask(route, "run", request, progress);
}

/** Resolves to the JSON of POST /api/v1/locate. Only these tests run, so they must include the course's. */
export function fullLocate<T>(
  route: Route,
  request: { code: string; tests: Test[]; compare?: Course["compare"] | undefined },
  progress: Progress = {},
): Promise<T> {
  // Left out, it would be that of the server's course, and the offline pack could then disagree.
  return ask(route, "locate", { ...request, compare: request.compare ?? route.settings.compare ?? "exact" }, progress);
}

/** After an Unreachable, resolves when it is worth asking again. */
export function serverBack(settings: Settings, signal: AbortSignal): Promise<void> {
  return linkTo(settings).back(signal);
}

async function ask<T>({ settings, sender }: Route, type: string, request: object, progress: Progress): Promise<T> {
  const { onSent = () => {}, signal, onSlow } = progress;
  signal?.throwIfAborted();
  const body = { ...request, ...sender(), course: settings.forServer };
  if (new Blob([JSON.stringify(body)]).size > MAX_MESSAGE_BYTES) throw new Error("This is too large for the server.");

  const stop = new AbortController();
  const cancel = () => stop.abort(signal?.reason);
  signal?.addEventListener("abort", cancel);
  const slow = setTimeout(() => onSlow?.(), SLOW_MS);
  const late = setTimeout(() => stop.abort(new Unreachable("The server did not answer in time.")), ANSWER_MS);
  try {
    const answer = (await linkTo(settings).ask(type, body, stop.signal, onSent)) as Partial<Answer> | undefined;
    if (typeof answer?.status !== "string") throw new Error(UNREADABLE);
    // A server from before requests had a course gives the step of its own course.
    if (lowerHelp(answer.help, settings.dialect.help) !== answer.help) {
      throw new Error("The server is too old to keep to this course's step of help.");
    }
    return answer as T;
  } finally {
    clearTimeout(slow);
    clearTimeout(late);
    signal?.removeEventListener("abort", cancel);
  }
}
