import { NOBODY } from "./board-view";
import { formatMoney } from "./format";
import { parseZone } from "./schedules/zone-names";
import type { LaneInsight } from "./views/insights";

export const UNKNOWN = "Unknown";

export function makerLabel(name: string): string {
  return name === NOBODY ? "(nobody)" : name;
}

/** Only a zone's own name will do, since Intl misreads abbreviations. */
export function isTimeZone(name: string): boolean {
  try {
    return parseZone(name).toLowerCase() === name.toLowerCase();
  } catch {
    return false;
  }
}

/** Rounds to a tenth of the largest unit, since a median of 1.9 hours is not one hour. */
export function formatSpan(seconds: number | null): string {
  if (seconds === null) return UNKNOWN;
  if (seconds < 60) return `${Math.round(seconds)}s`;
  const [size, unit] = seconds < 3600 ? [60, "m"] : seconds < 172_800 ? [3600, "h"] : [86_400, "d"];
  return `${Number((seconds / size).toFixed(1))}${unit}`;
}

export function formatFirstPass(lane: LaneInsight): string {
  if (lane.first_pass_rate === null) return UNKNOWN;
  return `${Math.round(lane.first_pass_rate * 100)}% (${lane.first_pass_approvals} of ${lane.first_reviews})`;
}

export function formatRework({ rework_per_accepted: rate, sent_back }: LaneInsight): string {
  return `${rate === null ? UNKNOWN : Number(rate.toFixed(2))} (${sent_back} sent back)`;
}

export function formatLaneCost({ cost_per_accepted_usd: cost, priced_usd, accepted }: LaneInsight): string {
  if (cost !== null) return formatMoney(cost);
  return priced_usd > 0 && accepted > 0 ? `At least ${formatMoney(priced_usd / accepted)}` : UNKNOWN;
}

/** Where a card waits for a person. */
export const WAIT_STATUSES = ["review", "blocked", "triage"] as const;
export type WaitStatus = (typeof WAIT_STATUSES)[number];
