import type { Verdict } from "@/lib/model/checks";
import { clip, firstLine } from "@/lib/model/format";
import type { Answer } from "./answer";
import type { JudgeBrief } from "./brief";
import type { Criterion } from "./criteria";

const WAIT_SECONDS = { least: 5, most: 86_400 };
const LONGEST_TEXT = 2000;

/** Turns what the model said into what Muster acts on. Whatever does not hold together becomes `continue`. */
export function toVerdict(answer: Answer, criteria: Criterion[], processes: JudgeBrief["processes"]): Verdict {
  const findings = findingsOf(answer, criteria);
  const reason = clip(answer.reason, LONGEST_TEXT) || "The judge gave no reason.";
  const plain = { verdict: answer.verdict, reason, findings, wait_seconds: null, wait_pid: null };
  const instead = (why: string): Verdict => ({ ...plain, verdict: "continue", reason: `${why} ${reason}` });

  const unmet = findings.find(({ met }) => met === false);
  if (answer.verdict === "done" && unmet) return instead(`Not met: "${firstLine(unmet.criterion)}".`);
  if (answer.verdict !== "wait") return plain;

  const pid = answer.wait_pid ?? answer.wait_on_pid;
  const seconds = answer.wait_seconds ?? answer.wait_for_seconds;
  if (pid !== null) {
    const running = processes.some((process) => process.pid === pid);
    return running ? { ...plain, wait_pid: pid } : instead(`Process ${pid} is not one that this run has going.`);
  }
  if (seconds === null) return instead("The judge named nothing to wait for.");
  return { ...plain, wait_seconds: Math.min(Math.max(Math.ceil(seconds), WAIT_SECONDS.least), WAIT_SECONDS.most) };
}

/**
 * One finding for each criterion. An unmet finding is never lost: it beats a second finding on the same criterion, and
 * is kept even if it fits no criterion.
 */
function findingsOf(answer: Answer, criteria: Criterion[]): Verdict["findings"] {
  const findings: Verdict["findings"] = criteria.map(({ name }) => ({ criterion: name, met: null, evidence: "" }));
  let stray: Verdict["findings"][number] | undefined;
  for (const [position, { criterion, met = null, evidence }] of (answer.findings ?? []).entries()) {
    const label = String(criterion ?? position + 1).trim();
    const said = { met, evidence: clip(evidence, LONGEST_TEXT) };
    const known =
      findings.find((finding) => finding.criterion.toLowerCase() === label.toLowerCase()) ??
      findings[Number.parseInt(label, 10) - 1];
    if (known && known.met !== false) Object.assign(known, said);
    if (!known && met === false) stray ??= { criterion: firstLine(label), ...said };
  }
  return stray ? [...findings, stray] : findings;
}
