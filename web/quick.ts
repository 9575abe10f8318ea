// The quick tier: one worker for all the elements of a page, replaced when it dies.
import { type Answer, messageOf, Refusal } from "./answer";
import type { Job, Progress, WarmUp } from "./messages";
import { fileUrl, loadSettings } from "./settings";

// A worker that has closed or hangs sends no event, so each step has a deadline.
const ACKNOWLEDGE_MS = 3_000;
const LOAD_MS = 300_000;
const WORK_MS = 30_000;

class TooSlow extends Error {}

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Starts the download, so that the first answer does not wait for it. */
export async function warmUp(): Promise<void> {
  try {
    const job: WarmUp = { setup: await setup() };
    worker ??= spawn();
    worker.postMessage(job);
  } catch {
    // quickFix meets the same failure, and has someone to tell.
  }
}

export function quickFix(code: string): Promise<Answer> {
  const answer = queue.then(() => fixWithRetry(code));
  queue = answer.catch(() => {});
  return answer;
}

async function setup(): Promise<Job["setup"]> {
  const { dialect } = await loadSettings();
  return { engineUrl: fileUrl("engine.wasm").href, weightsUrl: fileUrl("edit.safetensors").href, dialect };
}

async function fixWithRetry(code: string): Promise<Answer> {
  const job: Job = { code, setup: await setup() };
  for (let attempt = 1; ; attempt++) {
    try {
      return await run(job);
    } catch (cause) {
      if (cause instanceof Refusal) throw cause;
      worker?.terminate();
      worker = undefined;
      if (attempt === 2 || cause instanceof TooSlow) {
        throw new Error(`The checker in this browser failed: ${messageOf(cause)}.`, { cause });
      }
    }
  }
}

function spawn(): Worker {
  const url = fileUrl("worker.js");
  if (url.origin === location.origin) return new Worker(url);
  // A worker cannot start from another origin, but one made from a blob can import from there.
  const loader = new Blob([`importScripts(${JSON.stringify(url.href)});`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(loader));
}

function run(job: Job): Promise<Answer> {
  // A new worker must be downloaded before it can acknowledge anything.
  const patience = worker ? ACKNOWLEDGE_MS : LOAD_MS;
  worker ??= spawn();
  const current = worker;
  let timer: number | undefined;
  return new Promise<Answer>((resolve, reject) => {
    const allow = (ms: number, otherwise: Error) => {
      clearTimeout(timer);
      timer = window.setTimeout(() => reject(otherwise), ms);
    };
    current.onerror = (event) => reject(new Error(event.message || "its worker did not start"));
    current.onmessage = ({ data }: MessageEvent<Progress>) => {
      switch (data.type) {
        case "loading":
          return allow(LOAD_MS, new TooSlow("it took too long to download"));
        case "working":
          return allow(WORK_MS, new TooSlow("it ran out of time on this program"));
        case "answer":
          return resolve(JSON.parse(data.json));
        case "refused":
          return reject(new Refusal(`${data.message.charAt(0).toUpperCase()}${data.message.slice(1)}.`));
        case "broken":
          return reject(new Error(data.message));
      }
    };
    allow(patience, new Error("its worker does not answer"));
    current.postMessage(job);
  }).finally(() => clearTimeout(timer));
}
