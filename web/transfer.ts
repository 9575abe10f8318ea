// Programs on their way in and out: files and the clipboard.
import { Refusal } from "./answer";
import { h } from "./dom";

/** engine.MaxBytes, and the engine's words for what it refuses. */
export const MAX_BYTES = 1 << 20;
export const TOO_LARGE = "This is larger than 1 MB, the most that cmend reads.";
const BINARY = "This is binary data, not text; give cmend the .c file.";

/** Stops reading as soon as the stream is too long. */
export async function readProgram(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>) => {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Refusal(TOO_LARGE);
    chunks.push(chunk);
  };
  await stream.pipeTo(new WritableStream({ write }));
  // Unlike TextDecoder, FileReader takes the encoding from a byte order mark.
  const reader = new FileReader();
  const code = await new Promise<string>((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(new Blob(chunks));
  });
  if (code.includes("\0")) throw new Refusal(BINARY);
  return code;
}

export function download(code: string, name: string): void {
  // With a type for text, some browsers add .txt to the name.
  const href = URL.createObjectURL(new Blob([code], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Resolves to whether the browser allowed it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http has no navigator.clipboard, and an iframe may be denied it.
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    document.addEventListener("copy", fill, true);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill, true);
    return copied;
  }
}

/** Makes a whole area take a dropped file. Dragged text is left to the editor. */
export function acceptDrops(area: HTMLElement, allowed: () => boolean, take: (files: File[]) => void): void {
  const handle = (event: DragEvent) => {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes("Files")) return;
    // Even where it is not allowed, as the browser would leave the page to show the file.
    event.preventDefault();
    event.stopPropagation();
    transfer.dropEffect = allowed() ? "copy" : "none";
    area.classList.toggle("dropping", allowed() && event.type === "dragover");
    if (allowed() && event.type === "drop") take([...transfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) area.addEventListener(type, handle, true);
}
