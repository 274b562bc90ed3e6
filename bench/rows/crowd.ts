import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signIn, timeGet } from "@/bench/http";
import { OpenPage } from "@/bench/open-page";
import { type Finding, progress } from "@/bench/report";
import { median, quantile } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import { coreShare } from "@/bench/usage";
import type { Install } from "@/e2e/support/install";
import { RUNNER_LEASE_SECONDS } from "@/lib/model/time";

const SIZE = 10_000;
const WORKERS = 200;
const PAGES = 50;
/** Longer than a lease, so that each has to be renewed. */
const LOADED_SECONDS = 1.25 * RUNNER_LEASE_SECONDS;
const IDLE_SECONDS = 15;
const LOOK_GAP_MS = 250;
const PATIENCE_MS = 300_000;

/** Prints a line every 3 s and sends a heartbeat with a new note every 30 s, each worker at its own moment. */
const WORKER = `step=$MUSTER_RUN_ID
until [ -e "$STOP_FILE" ]; do
  step=$((step + 1))
  echo "Working on step $step"
  if [ $((step % 10)) = 0 ]; then
    curl -fsS -o /dev/null -H "authorization: Bearer $MUSTER_TOKEN" -H "content-type: application/json" \\
      -d "{\\"note\\": \\"At step $step\\"}" "$MUSTER_URL/api/v1/boards/default/cards/$MUSTER_CARD/heartbeat" || exit 1
  fi
  sleep 3
done`;

export async function crowd(stage: Stage): Promise<Finding[]> {
  const muster = await stage.served(SIZE);
  const token = await signIn(muster);
  const look = async (): Promise<number> => (await timeGet(`${muster.url}/boards/default`, "</html>", token)).ms;
  for (let warmUp = 0; warmUp < 30; warmUp++) await look();
  const idle = await lookFor(IDLE_SECONDS, look);

  const errors: unknown[] = [];
  const stopFile = join(muster.folder, "stop");
  const ids = await startWorkers(muster, stopFile);
  const pages: OpenPage[] = [];
  while (pages.length < PAGES) {
    const page = new OpenPage(muster.url, await signIn(muster, `reader${pages.length}`), (error) => errors.push(error));
    pages.push(page);
    stage.atEnd(() => page.close());
    await page.open();
  }
  progress(`${WORKERS} workers are live, and ${PAGES} pages open`);
  const [loaded, share] = await Promise.all([lookFor(LOADED_SECONDS, look), coreShare(muster, LOADED_SECONDS)]);

  writeFileSync(stopFile, "");
  await until("the workers to end", async () => (await muster.call("fleet.status", {})).slots.used === 0);
  let lost = 0;
  const done: string[] = [];
  for (const id of ids) {
    const { runs, task } = await muster.show(id);
    if (runs.length !== 1 || runs[0]?.outcome !== "completed") lost++;
    if (task.status === "done") done.push(id);
  }
  const allTold = async (): Promise<boolean> => pages.every((page) => done.every((id) => page.done.has(id)));
  await until("every page to hear of every finished card", allTold).catch((error) => errors.push(error));
  errors.push(...loggedErrors(muster));
  for (const error of errors.slice(0, 5)) console.error(error);

  const measure = `${WORKERS} live workers and ${PAGES} open pages`;
  const none = { atMost: 0 };
  return [
    { measure: `${measure}: errors`, unit: "", muster: errors.length, target: none },
    { measure: `${measure}: runs lost or failed`, unit: "", muster: lost, target: none },
    {
      measure: `${measure}: the board's page`,
      unit: "ms",
      muster: median(loaded),
      against: { name: "Idle", value: median(idle) },
      target: { within: 3 },
    },
    { measure: "The same, 95th percentile", unit: "ms", muster: quantile(loaded, 0.95) },
    { measure: "The server meanwhile", unit: "% of a core", muster: 100 * share },
  ];
}

async function startWorkers(muster: Install, stopFile: string): Promise<string[]> {
  await muster.call("fleet.update", { slots: WORKERS });
  const lane = { name: "crowd", slots: WORKERS, command: WORKER, env: { STOP_FILE: stopFile }, finish_on_exit: true };
  await muster.call("lanes.add", lane);
  const ids: string[] = [];
  while (ids.length < WORKERS) ids.push((await muster.addCard({ assignee: lane.name })).id);
  await until("the workers to start", async () => {
    const runs = await muster.call("runs.activity", {});
    return runs.filter(({ line }) => line?.includes("step")).length === WORKERS;
  });
  return ids;
}

async function lookFor(seconds: number, look: () => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(LOOK_GAP_MS)) {
    times.push(await look());
  }
  return times;
}

async function until(what: string, happened: () => Promise<boolean>): Promise<void> {
  for (const end = performance.now() + PATIENCE_MS; !(await happened()); await sleep(500)) {
    if (performance.now() > end) throw new Error(`Gave up waiting for ${what}.`);
  }
}

function loggedErrors({ output }: Install): string[] {
  return output.split("\n").filter((line) => /"level":([56]0|"error"|"fatal")|Error\b/.test(line));
}
