import { statfsSync } from "node:fs";
import { availableParallelism, freemem, loadavg, totalmem } from "node:os";
import { formatBytes, plural } from "@/lib/model/format";
import { type Bench, type Finished, markdownTable } from "./job";

const READINGS = 16;

export async function checkMachine(bench: Bench): Promise<Finished> {
  const disk = statfsSync(bench.workspace);
  const diskFree = formatBytes(disk.bavail * disk.bsize);
  await bench.step(`The disk has ${diskFree} free of ${formatBytes(disk.blocks * disk.bsize)}`);

  const readings: { load: number; free: number }[] = [];
  while (readings.length < READINGS) {
    const [load = 0] = loadavg();
    const free = freemem();
    readings.push({ load, free });
    await bench.step(
      `Reading ${readings.length} of ${READINGS}: load ${load.toFixed(2)}, ${formatBytes(free)} of memory free`,
    );
  }

  const cores = availableParallelism();
  const peakLoad = Math.max(...readings.map(({ load }) => load));
  const leastFree = Math.min(...readings.map(({ free }) => free));
  const verdict = peakLoad < cores ? "There is room for more workers." : "The processor is busy already.";
  const summary =
    `${verdict} Load peaked at ${peakLoad.toFixed(2)} on ${plural(cores, "core")}, with ${formatBytes(leastFree)} ` +
    `of ${formatBytes(totalmem())} of memory and ${diskFree} of disk free.`;
  const rows = readings.map(({ load, free }, index) => [index + 1, load.toFixed(2), formatBytes(free)]);
  return {
    summary,
    metadata: { cores, peak_load: peakLoad, free_memory_bytes: leastFree },
    files: {
      "readings.md": `# Server check\n\n${summary}\n\n${markdownTable(["Reading", "Load", "Free memory"], rows)}\n`,
    },
  };
}
