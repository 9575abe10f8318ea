// Runs clang once for each job, on files in memory. It is the browser's internal/sandbox, with the same limits.
import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";
import { unzipSync } from "fflate";

const TIME_MS = 20_000;
const MEMORY_BYTES = 512 << 20;
const OUTPUT_BYTES = 64 << 20;

/** clang.Job and clang.Result. Paths are absolute. */
export interface ClangJob {
  args: string[];
  files: Record<string, Uint8Array>;
  reusable: boolean;
}

export interface ClangResult {
  exitCode: number;
  stdout: Uint8Array;
  stderr: Uint8Array;
  files: [path: string, data: Uint8Array][];
}

type Guest = Parameters<WASI["start"]>[0];

class PastLimit extends Error {}

/** Returns the runner, which throws if clang crashes or passes a limit. */
export function clangRunner(module: WebAssembly.Module, sysrootZip: Uint8Array): (job: ClangJob) => ClangResult {
  const sysroot = tree(unzipSync(sysrootZip));
  return ({ args, files, reusable }) => {
    const own = tree(files);
    const root = new PreopenDirectory("/", new Map([...own.contents, ...sysroot.contents]));
    const [stdout, stderr]: [Uint8Array[], Uint8Array[]] = [[], []];
    const stream = (chunks: Uint8Array[]) => new ConsoleStdout((data) => chunks.push(data));
    const wasi = new WASI(args, [], [new OpenFile(new File([])), stream(stdout), stream(stderr), root], {
      debug: false,
    });
    // A reusable job holds nobody's code, and must finish on a slow or busy machine too.
    const imports = limited(wasi, reusable ? Number.POSITIVE_INFINITY : TIME_MS);
    try {
      const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports });
      const exitCode = wasi.start(instance as unknown as Guest);
      for (const name of sysroot.contents.keys()) root.dir.contents.delete(name);
      return { exitCode, stdout: join(stdout), stderr: join(stderr), files: written(root.dir, "") };
    } catch (cause) {
      throw cause instanceof PastLimit ? cause : new Error("clang crashed", { cause });
    }
  };
}

function limited(wasi: WASI, ms: number): WebAssembly.ModuleImports {
  const deadline = performance.now() + ms;
  const memory = () => wasi.inst.exports.memory.buffer;
  let output = 0;
  return {
    ...wasi.wasiImport,
    // The metered module reads the clock about once a millisecond. It always says zero.
    clock_time_get(_clock: number, _precision: bigint, at: number) {
      if (performance.now() > deadline) throw new PastLimit("clang ran out of time");
      if (memory().byteLength > MEMORY_BYTES) throw new PastLimit("clang ran out of memory");
      new DataView(memory()).setBigUint64(at, 0n);
      return 0;
    },
    fd_write(fd: number, buffers: number, count: number, countAt: number) {
      const errno = wasi.wasiImport.fd_write?.(fd, buffers, count, countAt);
      if (errno === 0) output += new DataView(memory()).getUint32(countAt, true);
      if (output > OUTPUT_BYTES) throw new PastLimit("clang wrote too much");
      return errno;
    },
  };
}

/** The files are read-only, which tells them from those that clang writes. */
function tree(files: Record<string, Uint8Array>): Directory {
  const root = new Directory([]);
  for (const [path, data] of Object.entries(files)) {
    const names = path.split("/").filter(Boolean);
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const found = folder.contents.get(name);
      const next = found instanceof Directory ? found : new Directory([]);
      folder.contents.set(name, next);
      folder = next;
    }
    folder.contents.set(names.at(-1) ?? "", new File(data, { readonly: true }));
  }
  return root;
}

function written(folder: Directory, path: string): ClangResult["files"] {
  return [...folder.contents].flatMap(([name, node]): ClangResult["files"] => {
    if (node instanceof Directory) return written(node, `${path}/${name}`);
    return node instanceof File && !node.readonly ? [[`${path}/${name}`, node.data]] : [];
  });
}

function join(chunks: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    all.set(chunk, at);
    at += chunk.length;
  }
  return all;
}
