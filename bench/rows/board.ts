import { idOf } from "@/bench/boards/plan";
import { type Fetched, signIn, timeGet } from "@/bench/http";
import { cards, type Finding } from "@/bench/report";
import { inTurn, median } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";

const SIZE = 10_000;
/** Node compiles a page's code in earnest only after it has run some times. */
const WARM_UPS = 30;

export async function board(stage: Stage): Promise<Finding[]> {
  const muster = await stage.served(SIZE);
  const token = await signIn(muster);
  const hermes = await (await stage.driver(SIZE)).ask<string>("serve");
  const newest = idOf(SIZE);
  const ours = [
    () => timeGet(`${muster.url}/boards/default`, "</html>", token),
    () => timeGet(`${muster.url}/api/v1/boards/default/snapshot`, newest, token),
  ];
  await inTurn(ours, { rounds: 0, warmUps: WARM_UPS });
  const subjects = [...ours, () => timeGet(`${hermes}/board`, newest)];
  const [page = [], data = [], theirs = []] = await inTurn(subjects, { rounds: 15, warmUps: 1 });

  const compare = (what: string, samples: Fetched[]): Finding[] =>
    MEASURES.map(({ unit, of }) => ({
      measure: `Board at ${cards(SIZE)}: ${what}`,
      unit,
      muster: median(samples.map(of)),
      against: { name: "Hermes' JSON", value: median(theirs.map(of)) },
      target: { less: 20 },
    }));
  return [...compare("JSON", data), ...compare("the rendered page", page)];
}

const MEASURES: { unit: string; of(sample: Fetched): number }[] = [
  { unit: "ms", of: ({ ms }) => ms },
  { unit: "kB", of: ({ bytes }) => bytes / 1000 },
];
