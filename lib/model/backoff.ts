export const MAX_BACKOFF_SECONDS = 600;

/** The wait before the next try: `firstSeconds` after one failure, and twice as long after each further one. */
export function backoffSeconds(firstSeconds: number, failures: number, longestSeconds = MAX_BACKOFF_SECONDS): number {
  // An unbounded exponent reaches Infinity, which a first wait of zero would turn into NaN.
  return Math.min(longestSeconds, firstSeconds * 2 ** Math.min(20, Math.max(0, failures - 1)));
}

/** The seconds that a `Retry-After` header asks for. It holds a number of them, or a date. */
export function retryAfter(header: unknown, now: Date): number | undefined {
  const value = String(header ?? "").trim();
  const seconds = /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - now.getTime()) / 1000;
  return seconds > 0 ? Math.ceil(seconds) : undefined;
}
