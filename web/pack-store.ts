// Downloads the offline pack and keeps it. IndexedDB is the one large store that plain http has too.
//
// A piece is stored under its hash. So a broken download goes on where it stopped, a new build fetches only the
// pieces that changed, and those of another build are never taken for its own.
import { clear, createStore, delMany, get, keys, set } from "idb-keyval";
import { download, Outdated, type Piece } from "./files";
import { hasSimd, NoSimd } from "./remote";

/** The name holds the format's version. */
const DATABASE = "cmend-pack-1";
/** The key that says that a whole pack was once here, so that a new build's is fetched unasked. */
const WANTED = "wanted";
const PIECE_MS = 120_000;
const PAUSED = new Error("paused");

export interface PackState {
  /** Bytes that are here, and in all. */
  have: number;
  size: number;
  ready: boolean;
  downloading: boolean;
  /** False in a browser that could not run it. */
  usable: boolean;
  /** A sentence, or empty. */
  problem: string;
}

const pieces = Object.values(BUILD.pack).flat();
const sizeOf = (some: Piece[]) => some.reduce((sum, piece) => sum + piece.size, 0);

let state: PackState = { have: 0, size: sizeOf(pieces), ready: false, downloading: false, usable: true, problem: "" };
const listeners = new Set<(state: PackState) => void>();
/** Pieces that the browser would not store, by hash. They last as long as the tab. */
const unstored = new Map<string, ArrayBuffer>();
let transfer: AbortController | undefined;
let opened: Promise<void> | undefined;
let otherTabs: BroadcastChannel | undefined;

const database = createStore(DATABASE, "pieces");

/** Where storage is blocked, even opening it throws. That counts as an empty store. */
async function orElse<T>(otherwise: T, use: () => Promise<T>): Promise<T> {
  try {
    return await use();
  } catch {
    return otherwise;
  }
}

function update(news: Partial<PackState>): void {
  state = { ...state, ...news };
  for (const listener of listeners) listener(state);
}

/** Looks at what is here, and returns the keys. */
async function survey(): Promise<string[]> {
  const here = [...(await orElse([], () => keys<string>(database))), ...unstored.keys()];
  const have = sizeOf(pieces.filter((piece) => here.includes(piece.integrity)));
  update({ have, ready: have === state.size });
  return here;
}

async function open(): Promise<void> {
  if (!(await hasSimd())) return update({ usable: false, problem: new NoSimd().message });
  otherTabs = new BroadcastChannel(DATABASE);
  otherTabs.onmessage = survey;
  if ((await survey()).includes(WANTED) && !state.ready) void downloadPack();
}

/** As last seen: before the store has been opened, nothing is ready. */
export function knownPackState(): PackState {
  return state;
}

export async function packState(): Promise<PackState> {
  opened ??= open();
  await opened;
  return state;
}

/** Calls listener at each change, until the function that it returns is called. */
export function watchPack(listener: (state: PackState) => void): () => void {
  listeners.add(listener);
  void packState();
  return () => listeners.delete(listener);
}

/** Never rejects: the state tells how it went. */
export async function downloadPack(): Promise<void> {
  if (transfer) return;
  transfer = new AbortController();
  const { signal } = transfer;
  update({ downloading: true, problem: "" });
  try {
    const here = await survey();
    for (const piece of pieces.filter(({ integrity }) => !here.includes(integrity))) {
      const patience = setTimeout(() => transfer?.abort(new Error("stalled")), PIECE_MS);
      await keep(piece, await download(piece, { cache: "no-store", signal }).finally(() => clearTimeout(patience)));
      await survey();
    }
    // An older build's pieces go only now, as a tab of that build works by them.
    const others = here.filter((key) => key !== WANTED && !pieces.some((piece) => piece.integrity === key));
    await orElse(undefined, () => delMany(others, database).then(() => set(WANTED, true, database)));
    otherTabs?.postMessage("changed");
  } catch (error) {
    if (error instanceof Outdated) update({ problem: error.message });
    else if (error !== PAUSED) update({ problem: "The download broke off; check the connection, and resume it." });
  }
  transfer = undefined;
  update({ downloading: false });
}

export function pausePack(): void {
  transfer?.abort(PAUSED);
}

async function keep({ integrity }: Piece, data: ArrayBuffer): Promise<void> {
  try {
    await set(integrity, data, database);
  } catch (error) {
    unstored.set(integrity, data);
    const full = error instanceof DOMException && error.name === "QuotaExceededError";
    const cause = full ? "This browser's storage is full" : "This browser blocks storage here";
    update({ problem: `${cause}, so the pack lasts only until you leave this page.` });
  }
}

export async function removePack(): Promise<void> {
  unstored.clear();
  await orElse(undefined, () => clear(database));
  update({ problem: "" });
  await survey();
  otherTabs?.postMessage("changed");
}

/** Joins the pieces of one part. */
export async function readPart(part: Piece[]): Promise<Blob> {
  const read = ({ integrity }: Piece) =>
    unstored.get(integrity) ?? orElse(undefined, () => get<ArrayBuffer>(integrity, database));
  const found = (await Promise.all(part.map(read))).filter((data) => data !== undefined);
  if (found.length === part.length) return new Blob(found);
  await survey();
  throw new Error("it is not in this browser; download it");
}
