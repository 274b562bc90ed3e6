import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cards, type Finding } from "@/bench/report";
import { inTurn, median } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import { megabytes, serverPids } from "@/bench/usage";

const [FEW, SOME, MANY] = [20, 10_000, 100_000];
const MEMORY_POLL_MS = 25;

interface Listing {
  ms: number;
  peakMb: number;
}

interface Comparison {
  muster: Listing;
  hermes: Listing;
  serverPeakMb: number;
}

export async function cli(stage: Stage): Promise<Finding[]> {
  const few = await compare(stage, FEW, 21);
  const some = await compare(stage, SOME, 5);
  const many = await compare(stage, MANY, 5);
  const time = (size: number, { muster, hermes }: Comparison): Finding => ({
    measure: `\`list --json\`: ${cards(size)}`,
    unit: "ms",
    muster: muster.ms,
    against: { name: "Hermes", value: hermes.ms },
    target: { less: 2.5 },
  });
  const peak = { measure: `Peak memory of that CLI: ${cards(MANY)}`, unit: "MB", muster: many.muster.peakMb };
  const flat = { within: 1.5 };
  return [
    time(FEW, few),
    time(MANY, many),
    { ...peak, against: { name: "Hermes", value: many.hermes.peakMb } },
    { ...peak, against: { name: cards(SOME), value: some.muster.peakMb }, target: flat },
    {
      measure: `Peak memory of the server meanwhile: ${cards(MANY)}`,
      unit: "MB",
      muster: many.serverPeakMb,
      against: { name: cards(SOME), value: some.serverPeakMb },
      target: flat,
    },
  ];
}

async function compare(stage: Stage, size: number, rounds: number): Promise<Comparison> {
  const [muster, hermes] = [await stage.served(size), await stage.hermes(size)];
  const commands = [
    { argv: [muster.bin, "list", "--json"], env: muster.env, output: join(muster.folder, "list.json") },
    { argv: [hermes.program, "kanban", "list", "--json"], env: hermes.env, output: join(hermes.home, "list.json") },
  ];
  const samples = await inTurn(
    commands.map((command) => () => list(command)),
    { rounds, warmUps: 1 },
  );
  for (const { argv, output } of commands) {
    const listed = new Set((JSON.parse(readFileSync(output, "utf8")) as { id: string }[]).map(({ id }) => id)).size;
    if (listed !== size) throw new Error(`${argv[0]} listed ${listed} of ${cards(size)}.`);
  }
  const serverPeakMb = megabytes(serverPids(muster), "VmHWM");
  await stage.clear();
  const [ours = [], theirs = []] = samples;
  return { muster: typical(ours), hermes: typical(theirs), serverPeakMb };
}

function typical(samples: Listing[]): Listing {
  return { ms: median(samples.map(({ ms }) => ms)), peakMb: median(samples.map(({ peakMb }) => peakMb)) };
}

/** From the start of the process to its exit, with its output going to a file. */
async function list(command: { argv: string[]; env: Record<string, string>; output: string }): Promise<Listing> {
  const [program = "", ...args] = command.argv;
  const output = openSync(command.output, "w");
  const started = performance.now();
  const child = spawn(program, args, { cwd: command.env.HOME, env: command.env, stdio: ["ignore", output, "inherit"] });
  let peakMb = 0;
  const poll = setInterval(() => {
    peakMb = Math.max(peakMb, megabytes([child.pid ?? 0], "VmHWM"));
  }, MEMORY_POLL_MS);
  const [code] = await once(child, "exit").finally(() => clearInterval(poll));
  const ms = performance.now() - started;
  closeSync(output);
  if (code !== 0) throw new Error(`${program} exited with ${code}.`);
  return { ms, peakMb };
}
