import { setTimeout as sleep } from "node:timers/promises";
import { signIn, timeGet } from "@/bench/http";
import { cards, type Finding } from "@/bench/report";
import { inTurn, median, timed } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import { coreShare, megabytes, serverPids } from "@/bench/usage";
import type { Install } from "@/e2e/support/install";
import { Dispatcher } from "@/workers/dispatcher";

const SIZE = 100_000;
/** Node collects its garbage for a while after the last request. */
const SETTLE_SECONDS = 30;
/** Every clock ticks at least twice in this time. */
const WATCH_SECONDS = 60;

export async function idle(stage: Stage): Promise<Finding[]> {
  const found = await ticks(stage);
  await stage.clear();
  return [...found, ...(await atRest(stage))];
}

async function ticks(stage: Stage): Promise<Finding[]> {
  const hermes = await stage.driver(SIZE);
  const subjects = [await ticker(stage, SIZE), await ticker(stage, 0)];
  const [large = 0, empty = 0] = (await inTurn(subjects, { rounds: 200, warmUps: 50 })).map(median);
  const [theirs = 0] = (await inTurn([() => hermes.ask<number>("tick")], { rounds: 15, warmUps: 2 })).map(median);
  const tick = { measure: `Idle dispatcher tick: ${cards(SIZE)}`, unit: "ms", muster: large };
  return [
    { ...tick, against: { name: "Hermes", value: theirs } },
    { ...tick, against: { name: "Empty board", value: empty }, target: { within: 1.25 } },
  ];
}

async function ticker(stage: Stage, size: number): Promise<() => Promise<number>> {
  const muster = await stage.muster(size);
  const dispatcher = await Dispatcher.start(stage.open(muster), { env: muster.env, cliPath: muster.bin });
  stage.atEnd(() => {
    dispatcher.stop();
    return dispatcher.run();
  });
  return () => timed(() => dispatcher.tick());
}

async function atRest(stage: Stage): Promise<Finding[]> {
  const muster = await stage.served(SIZE);
  await visitPages(muster);
  await sleep(SETTLE_SECONDS * 1000);
  const share = await coreShare(muster, WATCH_SECONDS);
  const measure = `Idle \`muster up\`, all its processes: ${cards(SIZE)}`;
  return [
    { measure, unit: "% of a core", muster: 100 * share, target: { atMost: 1 } },
    { measure, unit: "MB", muster: megabytes(serverPids(muster), "VmRSS"), target: { atMost: 500 } },
  ];
}

/** A server that has shown no page has not loaded their code. */
async function visitPages(muster: Install): Promise<void> {
  const token = await signIn(muster);
  for (const path of ["/boards/default", "/review", "/runs"]) await timeGet(muster.url + path, "</html>", token);
}
