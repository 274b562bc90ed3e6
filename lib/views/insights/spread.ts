import type { Spread } from "@/lib/model/views/insights";

/** The median is the mean of the two middle values; the 85th percentile is the nearest rank, a time that a card took. */
export function spreadOf(seconds: readonly number[]): Spread {
  const sorted = [...seconds].sort((a, b) => a - b);
  const count = sorted.length;
  const [low, high] = [sorted[Math.ceil(count / 2) - 1], sorted[Math.floor(count / 2)]];
  return {
    count,
    median_seconds: low === undefined || high === undefined ? null : (low + high) / 2,
    p85_seconds: sorted[Math.ceil((count * 85) / 100) - 1] ?? null,
  };
}
