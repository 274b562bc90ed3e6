import { judgedCount } from "@/lib/model/skills";
import type { SkillOutcomes, SkillVersionView } from "@/lib/model/views/patches";

export const MIN_SAMPLE = 5;
/** Stricter than the usual 0.05, because the question is asked again after every card. */
const SIGNIFICANCE = 0.025;

type Comparison = Pick<SkillVersionView, "comparison" | "explanation">;

/** Fisher's exact test, one-sided, on first-time passes. Cards that nobody judged count for nothing. */
export function compareVersions(now: SkillOutcomes, before: SkillOutcomes | null): Comparison {
  if (before === null) return { comparison: "unknown", explanation: "There is no earlier version to compare it with." };
  const [judged, judgedBefore] = [judgedCount(now), judgedCount(before)];
  if (judged < MIN_SAMPLE || judgedBefore < MIN_SAMPLE) {
    const explanation = `Too few judged cards to compare: ${judged} with this version and ${judgedBefore} with the one before. Each needs ${MIN_SAMPLE}.`;
    return { comparison: "unknown", explanation };
  }
  const passes = now.passed + before.passed;
  let chance = 0;
  for (let own = Math.max(0, passes - judgedBefore); own <= now.passed; own += 1) {
    chance += Math.exp(
      logChoose(judged, own) + logChoose(judgedBefore, passes - own) - logChoose(judged + judgedBefore, passes),
    );
  }
  const counts = `${now.passed} of ${judged} cards passed first time, against ${before.passed} of ${judgedBefore} before the change`;
  const p = chance < 0.001 ? "p < 0.001" : `p = ${chance.toFixed(3)}`;
  if (chance < SIGNIFICANCE) return { comparison: "worse", explanation: `${counts} (${p}).` };
  const lower = now.passed * judgedBefore < before.passed * judged;
  return { comparison: "not_worse", explanation: `${counts}${lower ? `, which may be chance (${p})` : ""}.` };
}

function logChoose(from: number, count: number): number {
  let sum = 0;
  for (let step = 1; step <= count; step += 1) sum += Math.log((from - count + step) / step);
  return sum;
}
