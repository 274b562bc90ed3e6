import type { CheckView } from "@/lib/model/checks";
import { plural } from "@/lib/model/format";
import { feedbackOn } from "../judge";
import { codeSpan } from "../line-comments";

const LISTED_CONFLICTS = 50;

export function describeConflict(branch: string, commit: string, conflicts: string[]): string {
  const unlisted = conflicts.length - LISTED_CONFLICTS;
  return [
    `The work was found good, but it conflicts with ${codeSpan(branch)}${conflicts.length > 0 ? " in:" : "."}`,
    "",
    ...conflicts.slice(0, LISTED_CONFLICTS).map((path) => `- ${codeSpan(path)}`),
    ...(unlisted > 0 ? [`- and ${plural(unlisted, "more file")}`] : []),
    "",
    `Run \`git merge ${commit}\` in your workspace, resolve the conflicts, commit, and hand off again.`,
  ].join("\n");
}

export function describeRedGates(branch: string, checks: CheckView[]): string {
  return [
    `The work was found good, but it fails a check once it is merged with ${codeSpan(branch)}.`,
    // It becomes a comment, in which only a code block keeps the output's characters.
    feedbackOn(checks, ">     "),
    `Your next run starts with ${codeSpan(branch)} merged in. Mend the cause, and hand off again.`,
  ].join("\n\n");
}

export function describeOverriddenGate(branch: string, checks: CheckView[]): string {
  const { name } = checks.find(({ passed }) => passed === false) ?? {};
  return `${name} was overridden, but it still fails, and ${branch} moves only to a commit that passes its gates. Mend the gate or remove it, or approve without landing and merge the card's branch yourself.`;
}
