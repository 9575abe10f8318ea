// The edge's size, and its CPU time a request in workerd. Linux only. Usage: tsx bench/edge.ts DATA/data/pairs/test.jsonl.gz
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { startEdge } from "../web/test/edge";
import { post } from "../web/test/servers";

const PROGRAMS = 200;

const [set] = process.argv.slice(2);
if (!set) throw new Error("Give a .jsonl.gz file of programs, such as DATA/data/pairs/test.jsonl.gz.");
const rows = gunzipSync(readFileSync(set)).toString().trim().split("\n").slice(0, PROGRAMS);
const programs: string[] = rows.map((row) => JSON.parse(row).code);

const parts = ["worker.js", "edge.wasm"].map((name) => readFileSync(`.cache/edge/${name}`));
const megabytes = (bytes: Buffer) => (bytes.length / 1e6).toFixed(1);
console.log(`size: ${megabytes(Buffer.concat(parts))} MB, ${megabytes(gzipSync(Buffer.concat(parts)))} MB gzipped`);

const edge = await startEdge();
/** Of the thread that runs the worker; V8 compiles and collects on others too. */
const cpuMs = () => Number(readFileSync(`/proc/${edge.pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
const memoryMb = (field: string) =>
  Math.round(
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${edge.pid}/status`, "utf8"))?.[1]) / 1e3,
  );

async function measure(name: string, requests: (() => Promise<{ status: number }>)[]): Promise<void> {
  const times: number[] = [];
  for (const request of requests) {
    const before = cpuMs();
    const { status } = await request();
    if (status !== 200) throw new Error(`${name} gave HTTP ${status}`);
    times.push(cpuMs() - before);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.round(share * (times.length - 1))]?.toFixed(1);
  console.log(`${name}: CPU ms least ${at(0)}, median ${at(0.5)}, 95% ${at(0.95)}, most ${at(1)}`);
}

const get = (path: string) => async () => {
  const response = await fetch(edge.url + path);
  await response.arrayBuffer();
  return response;
};
try {
  const fixes = programs.map((code) => () => post(edge, "fix", { code }));
  const idle = memoryMb("VmRSS");
  await measure("the first fix", fixes.slice(0, 1));
  await measure("a fix", fixes);
  await measure("/healthz", Array(50).fill(get("healthz")));
  await measure("the page", Array(50).fill(get("")));
  console.log(`workerd's resident memory: ${idle} MB before the first request, ${memoryMb("VmHWM")} MB at most`);
} finally {
  await edge.stop();
}
