export const MAX_BACKOFF_SECONDS = 600;

/** The wait before the next try: `firstSeconds` after one failure, and twice as long after each further one. */
export function backoffSeconds(firstSeconds: number, failures: number, longestSeconds = MAX_BACKOFF_SECONDS): number {
  // An unbounded exponent reaches Infinity, which a first wait of zero would turn into NaN.
  return Math.min(longestSeconds, firstSeconds * 2 ** Math.min(20, Math.max(0, failures - 1)));
}
