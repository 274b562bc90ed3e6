// Compares a board of 5,000 open cards with one of 50, each under 20 events a second.
// See docs/internals/performance.md.
import { availableParallelism, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type Browser, chromium } from "@playwright/test";
import { quantile } from "@/bench/sampling";
import { bearer, Install } from "@/e2e/support/install";
import { findBrowser } from "@/scripts/lib/browser.mjs";
import { fillBoard, keepBusy } from "./board-load";

const SIZES = [50, 5000];
const TARGET = 1.5;
const KEYS = ["j", "j", "ArrowRight", "j", "k", "ArrowRight", "k", "ArrowLeft", "k", "ArrowLeft"];
const KEY_ROUNDS = 3;
const KEY_GAP_MS = 70;
const PATIENCE_MS = 120_000;

interface Subject {
  size: number;
  muster: Install;
  token: string;
  busyIds: string[];
  samples: Sample[];
}

interface Sample {
  load: number;
  delays: number[];
  rate: number;
}

const { values: options } = parseArgs({
  options: { rounds: { type: "string", default: "9" }, query: { type: "string", default: "" } },
});

const installs = SIZES.map(() => new Install());
const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
try {
  const subjects: Subject[] = [];
  for (const [index, muster] of installs.entries()) {
    await muster.start();
    const { token } = await muster.addPerson("lead", "orchestrator");
    const size = SIZES[index] ?? 0;
    subjects.push({ size, muster, token, busyIds: await fillBoard(muster, size), samples: [] });
  }
  // Round 0 warms the servers. The order alternates, so that a drift in the machine's speed favours neither.
  for (let round = 0; round <= Number(options.rounds); round++) {
    for (const subject of round % 2 ? subjects.toReversed() : subjects) {
      const sample = await measure(browser, subject);
      console.error(
        `Round ${round}, ${subject.size} cards: loaded in ${sample.load.toFixed(0)} ms, at ${sample.rate.toFixed(0)} events a second`,
      );
      if (round > 0) subject.samples.push(sample);
    }
  }
  report(subjects);
} finally {
  await browser.close();
  await Promise.all(installs.map((install) => install.dispose()));
}

async function measure(browser: Browser, { muster, token, busyIds }: Subject): Promise<Sample> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, extraHTTPHeaders: bearer(token) });
  page.setDefaultTimeout(PATIENCE_MS);
  const stop = keepBusy(muster, busyIds);
  await page.goto(`${muster.url}/boards/default?${options.query}`, { waitUntil: "commit" });
  // A column's heading is enabled once the page's scripts have taken it over.
  const ready = await page.waitForFunction(() => document.querySelector("main h2 button:enabled") && performance.now());
  const load = Number(await ready.jsonValue());
  const delays = await page.evaluateHandle(() => {
    const seen: number[] = [];
    // A task that is posted from a frame's callback runs once that frame is painted.
    const note = ({ timeStamp }: Event): unknown =>
      requestAnimationFrame(() => setTimeout(() => seen.push(performance.now() - timeStamp)));
    window.addEventListener("keydown", note, true);
    return seen;
  });
  for (const key of Array(KEY_ROUNDS).fill(KEYS).flat()) {
    await page.keyboard.press(key);
    await sleep(KEY_GAP_MS);
  }
  const sample = { load, delays: await delays.jsonValue(), rate: await stop() };
  await page.close();
  return sample;
}

function report(subjects: Subject[]): void {
  const measures: [string, (samples: Sample[]) => number, boolean][] = [
    [
      "Load, median (ms)",
      (samples) =>
        quantile(
          samples.map(({ load }) => load),
          0.5,
        ),
      true,
    ],
    [
      "Key to paint, median (ms)",
      (samples) =>
        quantile(
          samples.flatMap(({ delays }) => delays),
          0.5,
        ),
      true,
    ],
    [
      "Key to paint, 95th percentile (ms)",
      (samples) =>
        quantile(
          samples.flatMap(({ delays }) => delays),
          0.95,
        ),
      false,
    ],
    [
      "Events a second, median",
      (samples) =>
        quantile(
          samples.map(({ rate }) => rate),
          0.5,
        ),
      false,
    ],
  ];
  const table: Record<string, object> = {};
  for (const [name, figureOf, judged] of measures) {
    const [small = 0, large = 0] = subjects.map(({ samples }) => figureOf(samples));
    const ratio = large / small;
    table[name] = {
      [`${SIZES[0]} cards`]: +small.toFixed(1),
      [`${SIZES[1]} cards`]: +large.toFixed(1),
      ratio: +ratio.toFixed(2),
    };
    if (judged && !(ratio <= TARGET)) process.exitCode = 1;
  }
  console.table(table);
  console.log(`${options.rounds} rounds; ${availableParallelism()} cores; load average ${loadavg()[0]?.toFixed(1)}`);
  console.log(`The medians are ${process.exitCode ? "NOT " : ""}within ${TARGET} times.`);
}
