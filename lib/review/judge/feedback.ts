import type { CheckView } from "@/lib/model/checks";
import { clip } from "@/lib/model/format";

const OUTPUT_CHARACTERS = 6000;

/** What the next turn is told: each failed check with its evidence, or else what is left to do. */
export function feedbackOn(checks: CheckView[], quote = "> "): string {
  const failed = checks.filter(({ passed }) => passed === false);
  if (failed.length > 0) return failed.map((check) => describe(check, quote)).join("\n\n");
  const judged = checks.some((check) => check.kind === "judge" && check.passed);
  const state = judged ? "The judge finds the goal met" : "No check failed";
  return `${state}, but the card stays open until you hand it off. If the work is finished, complete the card; if not, go on.`;
}

/** What the turn after a wait is told. `note` says what the wait was for. */
export function feedbackAfterWait(note: string): string {
  return `You were parked, and that wait is over. ${note}\nSee how it turned out, and go on.`;
}

function describe({ kind, name, detail, gate, judge }: CheckView, quote: string): string {
  if (gate) {
    const output = clip(gate.output, OUTPUT_CHARACTERS, { head: 0 });
    return `${name} failed: ${detail}.\nCommand: ${gate.command}\n${output === "" ? "It printed nothing." : `Output:\n${output.replace(/^/gm, quote)}`}`;
  }
  if (!judge) return kind === "artifact" || kind === "workspace" ? detail : `${name}: ${detail}`;
  const open = judge.findings.filter((finding) => finding.met === false);
  return [
    `The judge says: ${judge.reason}`,
    ...open.map(({ criterion, evidence }) => `- Not met: ${criterion} (${evidence})`),
  ].join("\n");
}
