import { policyOf } from "@/lib/cards/boards";
import { can } from "@/lib/model/access";
import { DEFAULT_GATE_SECONDS, DEFAULT_GOAL_TURNS, type GateSpec } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { cardJson } from "@/lib/model/json-columns";
import { type Context, forbid } from "@/lib/platform/context";
import type { Board, Card, Repository } from "@/lib/platform/db";
import { consequenceOf, highestConsequence, judgeIsSet, storedGates, toGateSpec } from "./checks";
import type { NewCard } from "./create-input";
import { type GateProblem, suggestGate, whyNoCommand } from "./gate-names";
import type { CardChanges } from "./move";
import { distinctGates, withRepositoryGates } from "./repositories/identify";

const SET_UP_JUDGE = "an admin can give a model the judge role, in Settings or with `muster models add`";

/** A new card's checks: those of the worker's card that it comes from, those asked for, and its repository's. */
export async function chooseChecks(
  ctx: Context,
  board: Board,
  input: NewCard,
  { origin, repository, isCode }: { origin: Card | null; repository: Repository | null; isCode: boolean },
): Promise<CardChanges> {
  if (input.goal_max_turns && !input.goal_mode)
    throw new Refusal("invalid", "A turn budget needs goal mode.", { field: "goal_max_turns" });
  if (input.consequence) requireNotBelowBoard(input.consequence, board);
  const asked = await withGates(ctx, storedGates(origin), input.gates, input.gate_timeout);
  const gates = await withProbes(ctx, asked, input.probes, input.gate_timeout);
  // A pull request belongs to one card, so only the repository is passed on, and only to work on code.
  const inherited = isCode ? repositoryOf(origin?.completionContract) : null;
  const checks: CardChanges = {
    gates: cardJson.gates.write(repository ? withRepositoryGates(gates, repository) : gates),
    consequence:
      input.consequence || origin?.consequence ? highestConsequence(input.consequence, origin?.consequence) : null,
    completionContract: inherited ?? input.completion_contract,
    goalMode: input.goal_mode,
    goal: cardJson.goal.write(input.goal),
    goalMaxTurns: input.goal_mode ? (input.goal_max_turns ?? DEFAULT_GOAL_TURNS) : null,
    maxTokens: input.max_tokens,
    maxUsd: input.max_usd,
  };
  // A request in triage is not yet fit to start, and can be given its gates there.
  if (input.goal_mode || !(input.reference || input.triage)) await requireProvable(ctx, board, checks);
  return checks;
}

export async function withGates(
  ctx: Context,
  current: GateSpec[],
  asked: string[],
  timeoutSeconds?: number,
): Promise<GateSpec[]> {
  if (asked.length === 0) return current;
  const { gates, problems } = await readGates(ctx, asked, timeoutSeconds);
  const unnamed = problems[0]?.text ?? gates.find(({ name }) => name === null)?.command;
  if (unnamed !== undefined && !can(ctx.actor, "route")) {
    throw forbid(
      `No gate is named "${clip(unnamed, 80)}", and only an orchestrator may write a gate's command.${await suggestGate(ctx, unnamed)} \`muster gates\` lists the named ones.`,
    );
  }
  if (problems[0]) throw new Refusal("invalid", problems[0].message, { field: "gates" });
  return distinctGates([...current, ...gates]);
}

/** What each text means now, whoever wrote it. One that names a missing gate is a problem, and never a command. */
export async function readGates(
  ctx: Context,
  asked: string[],
  timeoutSeconds = DEFAULT_GATE_SECONDS,
): Promise<{ gates: GateSpec[]; problems: GateProblem[] }> {
  const defined = await ctx.db.gate.findMany({
    where: { name: { in: asked.map((text) => text.trim().toLowerCase()) } },
  });
  const gates: GateSpec[] = [];
  const problems: GateProblem[] = [];
  for (const text of asked) {
    const named = defined.find((gate) => gate.name === text.trim().toLowerCase());
    const problem = named ? null : await whyNoCommand(ctx, text);
    if (problem) problems.push({ text, ...problem });
    else
      gates.push(named ? toGateSpec(named) : { name: null, command: text, timeout_seconds: timeoutSeconds, files: [] });
  }
  return { gates: distinctGates(gates), problems };
}

export async function withProbes(
  ctx: Context,
  current: GateSpec[],
  asked: string[],
  timeoutSeconds?: number,
): Promise<GateSpec[]> {
  const probes = await withGates(ctx, [], asked, timeoutSeconds);
  const strict = probes.find(({ name, probe }) => name !== null && !probe);
  if (strict) {
    const message = `${strict.name} is a named gate, and no probe. Give it as a gate, or have an admin make it a probe.`;
    throw new Refusal("invalid", message, { field: "probes" });
  }
  return distinctGates([...current, ...probes.map((gate) => ({ ...gate, probe: true }))]);
}

export function requireNotBelowBoard(consequence: string, board: Board): void {
  const least = policyOf(board).consequence;
  if (highestConsequence(consequence, least) === consequence) return;
  throw new Refusal("conflict", `Cards on this board are at least ${least}. A card can raise that, but not lower it.`, {
    field: "consequence",
  });
}

/** Refuses checks that nothing could ever pass, and says what to set up. */
export async function requireProvable(ctx: Context, board: Board, card: CardChanges): Promise<void> {
  const consequence = consequenceOf(card, board);
  const hasGate = storedGates(card).length > 0;
  if (consequence === "critical" && !hasGate) {
    throw new Refusal("conflict", "A critical card needs at least one gate. Add one.", {
      field: "gates",
      flag: "--gate",
    });
  }
  if ((consequence === "routine" && (!card.goalMode || hasGate)) || (await judgeIsSet(ctx))) return;
  throw consequence === "routine"
    ? new Refusal(
        "conflict",
        `A goal needs a gate or a judge to tell that it is met. Add a gate, or ${SET_UP_JUDGE}.`,
        { field: "goal_mode", flag: "--gate" },
      )
    : new Refusal("conflict", `A ${consequence} card needs a judge, and none is set: ${SET_UP_JUDGE}.`, {
        field: "consequence",
      });
}

function repositoryOf(contract: string | null | undefined): string | null {
  return /^(?:https:\/\/github\.com\/)?([\w.-]+\/[\w.-]+)/.exec(contract ?? "")?.[1] ?? null;
}
