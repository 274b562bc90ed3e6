import type { CheckView, GateSpec } from "@/lib/model/checks";
import { formatInterval, plural } from "@/lib/model/format";
import type { CardView } from "@/lib/model/views/card";
import type { ChangesView, HandoffView } from "@/lib/model/views/history";
import { facts, indent, oneLine, section } from "./text";

const LISTED_FILES = 50;

/** What a card must pass, and how its latest hand-off fared. */
export function formatChecks(card: CardView, handoff: HandoffView | undefined): string[] {
  return [
    ...section("Gates", card.gates.map(formatGate)),
    ...section("Goal", formatGoal(card)),
    ...section(`Checks${handoff?.accepted ? "" : " (not accepted)"}`, handoff?.checks.flatMap(formatCheck) ?? null),
  ];
}

export function formatGate({ name, command, timeout_seconds, probe }: GateSpec): string {
  const notes = `${probe ? "a probe, " : ""}within ${formatInterval(timeout_seconds)}`;
  return oneLine(`${name === null ? "" : `${name}: `}${command}  (${notes})`);
}

/** What landing would add to the target, with the files that only unlanded parents change marked as theirs. */
export function formatChanges(changes: ChangesView | null | undefined): string[] {
  if (!changes) return [];
  const { files, file_count: count, carries = [], conflicts = [], left_out: ignored = [] } = changes;
  const listed = files.slice(0, LISTED_FILES).map(({ path, added, removed, from, own }) => {
    const whose = from?.length ? `  (${own ? "also changed by" : "from"} ${from.join(", ")})` : "";
    return oneLine(`${path}  ${added === null ? "binary" : `+${added} -${removed}`}${whose}`);
  });
  const unlisted = (changes.left_out_count ?? 0) - ignored.length;
  const notes = facts({
    commit: changes.commit,
    "lands with it": carries.map(({ card }) => card).join(", "),
    "conflicts in": conflicts.join(", "),
    "left out, as git ignores them": ignored.join(", ") + (unlisted > 0 ? ` and ${unlisted} more` : ""),
  });
  const more = count > listed.length ? [`and ${plural(count - listed.length, "more file")}`] : [];
  return section(`Changes (${plural(count, "file")})`, [...notes.map((line) => line.trimStart()), ...listed, ...more]);
}

export function checkFacts({
  consequence,
  completion_contract,
  mark,
  breaker,
}: CardView): Record<string, string | null> {
  return {
    consequence,
    contract: completion_contract,
    mark,
    breaker: breaker && `${breaker.name}: reached ${breaker.reached}, with a limit of ${breaker.threshold}`,
  };
}

/** Empty for a card with neither goal mode nor a contract. */
export function formatGoal({ goal, goal_mode, goal_turns, goal_max_turns }: CardView): string[] {
  const { criteria = [], stop_when, ...clauses } = goal ?? {};
  const turns = goal_mode && `${goal_turns}${goal_max_turns === null ? "" : ` of ${goal_max_turns}`} used`;
  return [
    ...facts({ turns, ...clauses, "stop when": stop_when }).map((line) => line.trimStart()),
    ...criteria.map((criterion, place) => `${place + 1}. ${oneLine(criterion)}`),
  ];
}

export function formatCheck({ name, passed, detail, gate, judge }: CheckView): string[] {
  const findings = judge?.findings.map(({ criterion, met, evidence }) =>
    oneLine(`${met === null ? "unknown" : met ? "met" : "NOT MET"}  ${criterion}: ${evidence}`),
  );
  const ending = gate?.timed_out ? "timed out" : `exit code ${gate?.exit_code ?? "unknown"}`;
  const account = gate
    ? [`${ending}, after ${(gate.duration_ms / 1000).toFixed(1)}s`, gate.output.trim() && indent(gate.output, "| ")]
    : [oneLine(judge ? `${judge.model} says ${judge.verdict}: ${judge.reason}` : detail), ...(findings ?? [])];
  const touched = gate?.touched.length ? oneLine(`The diff changes what it relies on: ${gate.touched.join(", ")}`) : "";
  return [
    oneLine(`${passed === null ? "unknown" : passed ? "passed" : "FAILED"}  ${name}`),
    ...[...account, touched].filter(Boolean).map((text) => indent(text, "    ")),
  ];
}
