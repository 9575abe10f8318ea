// A program in a link's fragment, which browsers send to no server. docs/page.md has the format.
import { Refusal } from "./answer";
import { MAX_BYTES, readProgram, TOO_LARGE } from "./transfer";

const PREFIX = "#code=";
const VERSION = "1";
/** Characters. That is some thousands of lines, and within what Firefox and Safari take in an address. */
const MAX_LENGTH = 60_000;
/** A piece is unpacked in one go, and can grow a thousandfold. */
const PIECE_BYTES = 256;

export function carriesProgram(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

export async function fragmentFor(code: string): Promise<string> {
  const plain = new Blob([code]);
  if (plain.size > MAX_BYTES) throw new Error(TOO_LARGE);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `${PREFIX}${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (fragment.length > MAX_LENGTH) throw new Error("This program is too long for a link; use Download instead.");
  return fragment;
}

export async function programIn(fragment: string): Promise<string> {
  if (fragment.length > MAX_LENGTH) throw new Error("It is longer than any link that cmend makes.");
  const [version = "", data = ""] = fragment.slice(PREFIX.length).split(".");
  if (version !== VERSION && /^\d+$/.test(version)) throw new Error("It was made by a newer cmend.");
  try {
    const bytes = atob(decodeURIComponent(data).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
    return await readProgram(inPieces(packed).pipeThrough(new DecompressionStream("gzip")));
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    throw new Error("It is damaged or was cut short; ask for it again.", { cause });
  }
}

function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new ReadableStream({
    start(pieces) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) pieces.enqueue(bytes.subarray(at, at + PIECE_BYTES));
      pieces.close();
    },
  });
}
