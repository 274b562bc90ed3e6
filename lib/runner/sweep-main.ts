// Ends the processes of a run whose runner has died. A run's tether starts it: sweep.mjs MARKER GRACE_MS [PID:BIRTH…]
import { identify } from "@/lib/platform/system/processes";
import { DEFAULT_STOPPING, helpers, ProcessTree } from "./process-tree";

const [marker = "", graceMs, ...known] = process.argv.slice(2);
const tree = new ProcessTree(marker, { ...DEFAULT_STOPPING, graceMs: Number(graceMs) }, true);
for (const pid of [process.pid, process.ppid]) helpers.set(pid, identify(pid).birth);
for (const [pid, birth = ""] of known.map((one) => one.split(":")))
  tree.add({ pid: Number(pid), birth: decodeURIComponent(birth) });
await tree.sweep();
