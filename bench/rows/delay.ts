import { once } from "node:events";
import { watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { cards, type Finding } from "@/bench/report";
import { median, quantile } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import type { Install } from "@/e2e/support/install";
import type { Input } from "@/lib/api/operations/types";

const SIZE = 100_000;
const WARM_UPS = 10;
const SAMPLES = 100;
/** Lets the dispatcher fall asleep, so that each sample includes waking it. */
const REST_MS = 250;
const PATIENCE_MS = 60_000;

export async function delay(stage: Stage): Promise<Finding[]> {
  const { tickSeconds } = await (await stage.hermes(0)).init();
  const muster = await stage.served(SIZE);
  const marks = muster.makeFolder("started");
  await addMarkingLane(muster, "child", marks);

  const delays: number[] = [];
  for (let sample = -WARM_UPS; sample < SAMPLES; sample++) {
    const ms = await releaseChild(muster, "child", marks);
    if (sample >= 0) delays.push(ms);
  }
  const measure = `Parent done until the child's process starts: ${cards(SIZE)}`;
  const against = { name: "Hermes' mean wait, half its tick", value: (1000 * tickSeconds) / 2 };
  return [
    {
      measure: `${measure}, 95th percentile`,
      unit: "ms",
      muster: quantile(delays, 0.95),
      against,
      target: { less: 300 },
    },
    { measure: "The same, median", unit: "ms", muster: median(delays) },
  ];
}

export async function addMarkingLane(
  muster: Install,
  name: string,
  marks: string,
  more: Partial<Input<"lanes.add">> = {},
): Promise<void> {
  const command = ': > "$MARKS/$MUSTER_CARD"; echo Started';
  await muster.call("lanes.add", { name, command, env: { MARKS: marks }, finish_on_exit: true, ...more });
}

/** From sending the request that completes a parent, until its child's shell has made a file. */
export async function releaseChild(muster: Install, lane: string, marks: string): Promise<number> {
  const parent = await muster.addCard({ assignee: "coder" });
  const child = await muster.addCard({ assignee: lane, parents: [parent.id] });
  await muster.call("cards.claim", { id: parent.id });
  await sleep(REST_MS);

  const signal = AbortSignal.timeout(PATIENCE_MS);
  const watcher = watch(marks, { signal });
  const marked = once(watcher, "change", { signal }).then(() => performance.now());
  const sent = performance.now();
  const [startedAt] = await Promise.all([marked, muster.call("cards.complete", { id: parent.id, summary: "Done" })]);
  watcher.close();
  while ((await muster.status(child.id)) !== "done") await sleep(50, undefined, { signal });
  return startedAt - sent;
}
