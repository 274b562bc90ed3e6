import type { CheckView } from "@/lib/model/checks";
import { clip } from "@/lib/model/format";
import type { Pending } from "@/lib/model/handoffs";

const OUTPUT_CHARACTERS = 6000;

/** What the next turn is told: each failed check with its evidence, or else what is left to do. */
export function feedbackOn(pending: Pending): string {
  const failed = feedbackOnFailed(pending.checks);
  if (failed !== null) return failed;
  const judged = pending.checks.some((check) => check.kind === "judge" && check.passed);
  const state = judged ? "The judge finds the goal met" : "No check failed";
  return `${state}, but the card stays open until you hand it off. If the work is finished, complete the card; if not, go on.`;
}

export function feedbackOnFailed(checks: CheckView[]): string | null {
  return (
    checks
      .filter(({ passed }) => passed === false)
      .map(describe)
      .join("\n\n") || null
  );
}

function describe({ kind, name, detail, gate, judge }: CheckView): string {
  if (gate) {
    const output = clip(gate.output, OUTPUT_CHARACTERS, { head: 0 });
    return `${name} failed: ${detail}.\nCommand: ${gate.command}\n${output === "" ? "It printed nothing." : `Output:\n${output.replace(/^/gm, "> ")}`}`;
  }
  if (!judge) return kind === "artifact" || kind === "workspace" ? detail : `${name}: ${detail}`;
  const open = judge.findings.filter((finding) => finding.met === false);
  return [
    `The judge says: ${judge.reason}`,
    ...open.map(({ criterion, evidence }) => `- Not met: ${criterion} (${evidence})`),
  ].join("\n");
}
