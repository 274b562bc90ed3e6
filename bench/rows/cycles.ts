import { Prose } from "@/bench/boards/prose";
import { cards, type Finding, type Target } from "@/bench/report";
import { inTurn, median } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import { type Client, clientFor } from "@/lib/api/operations";
import { OWNER } from "@/lib/model/access";

const BOARDS: { size: number; target?: Target }[] = [
  { size: 0 },
  { size: 10_000, target: { times: 3 } },
  { size: 100_000, target: { times: 30 } },
];
const ROUND_SECONDS = 1.5;

const prose = new Prose(0);
const card = { title: prose.title(), body: prose.text(200), assignee: "coder" };
const summary = prose.text(60);

interface Round {
  count: number;
  seconds: number;
  cpuSeconds: number;
}

export async function cycles(stage: Stage): Promise<Finding[]> {
  const subjects: (() => Promise<Round>)[] = [];
  for (const { size } of BOARDS) {
    const owner = clientFor(stage.open(await stage.muster(size)), OWNER);
    const hermes = await stage.driver(size);
    subjects.push(
      () => cycleMuster(owner),
      () => hermes.ask("cycles", { seconds: ROUND_SECONDS, card, summary }),
    );
  }
  const samples = await inTurn(subjects, { rounds: 7, warmUps: 2 });
  const rates = samples.map((rounds) => median(rounds.map(({ count, seconds }) => count / seconds)));
  const costs = samples.map((rounds) => median(rounds.map(({ count, cpuSeconds }) => (1000 * cpuSeconds) / count)));
  const both = (figures: number[], board: number): Pick<Finding, "muster" | "against"> => ({
    muster: figures[2 * board] ?? Number.NaN,
    against: { name: "Hermes", value: figures[2 * board + 1] ?? Number.NaN },
  });
  const measure = (size: number): string => `Create, claim, complete: ${size ? cards(size) : "empty board"}`;
  const unit = "a second";
  return [
    ...BOARDS.map(({ size, target }, board) => ({ measure: measure(size), unit, ...both(rates, board), target })),
    {
      measure: measure(100_000),
      unit,
      muster: both(rates, 2).muster,
      against: { name: "Empty board", value: both(rates, 0).muster },
      target: { times: 0.8 },
    },
    { measure: "Processor time of one such cycle: empty board", unit: "ms", ...both(costs, 0) },
  ];
}

async function cycleMuster(owner: Client): Promise<Round> {
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const elapsed = (): number => (performance.now() - started) / 1000;
  let count = 0;
  for (; elapsed() < ROUND_SECONDS; count++) {
    const { id } = await owner.call("cards.create", { board: "default", ...card });
    await owner.call("cards.claim", { id });
    const { status } = await owner.call("cards.complete", { id, summary });
    if (status !== "done") throw new Error(`${id} is ${status} after being completed.`);
  }
  const { user, system } = process.cpuUsage(cpu);
  return { count, seconds: elapsed(), cpuSeconds: (user + system) / 1e6 };
}
