// The files that an instructor has picked or dropped, each under its path in the upload.

export interface Choice {
  /** Of the zip or the folder, if there is just one. */
  name: string;
  files: Map<string, File>;
}

/** What a dropped home folder or disk would otherwise take minutes to find out. */
const MAX_ENTRIES = 100_000;
/** The server's limit. It hangs up on more, and a browser then hides its reason. */
const MAX_BYTES = 128 << 20;

/** macOS leaves a ._NAME.c beside each file. */
const isProgram = (name: string) => /^[^.].*\.c$/i.test(name);
const isZip = (name: string) => /\.zip$/i.test(name);

/** A folder gives only its .c files. Throws a sentence if nothing is of use. */
function choose(found: [path: string, file: File][]): Choice {
  const wanted = found.filter(([path, { name }]) => isProgram(name) || (path === name && isZip(name)));
  const [first] = wanted;
  if (!first) throw new Error("There is no .c file in that. Choose a zip, or a folder that holds C programs.");
  if (wanted.reduce((sum, [, file]) => sum + file.size, 0) > MAX_BYTES) {
    throw new Error(
      `That is more than ${MAX_BYTES >> 20} MB. Unpack it and choose the folder, of which only the .c files are sent.`,
    );
  }
  const top = first[0].split("/")[0] ?? "";
  // Paths say whose a file is, and for what, and one folder around them all says neither.
  if (wanted.every(([path]) => path.startsWith(`${top}/`))) {
    return { name: top, files: new Map(wanted.map(([path, file]) => [path.slice(top.length + 1), file])) };
  }
  return { name: wanted.length === 1 ? top.replace(/\.\w+$/, "") : "", files: new Map(wanted) };
}

export function picked(files: Iterable<File>): Choice {
  return choose(Array.from(files, (file) => [file.webkitRelativePath || file.name, file]));
}

/** The entries must be taken while the event lasts, so nothing may be awaited before this is called. */
export async function dropped(transfer: DataTransfer): Promise<Choice> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (entries.length === 0) return picked(transfer.files);
  const found: [string, File][] = [];
  // An array's loop also visits what is added to it on the way.
  for (const entry of entries) {
    if (entries.length > MAX_ENTRIES) throw new Error("That folder is too large. Choose the one with the programs.");
    if (entry.isDirectory) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
    } else if (isProgram(entry.name) || isZip(entry.name)) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push([entry.fullPath.slice(1), file]);
    }
  }
  return choose(found);
}
