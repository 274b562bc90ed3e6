const BYTE_UNITS = ["B", "KiB", "MiB", "GiB"];

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]}`;
}

/** For time that has passed or is left, never for a setting. The largest whole unit only: 45s, 12m, 3h, 2d. */
export function formatAge(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m`;
  if (whole < 86_400) return `${Math.floor(whole / 3600)}h`;
  return `${Math.floor(whole / 86_400)}d`;
}

/** Exact, as a setting must be shown, and as it may be typed: 90s, 45m, 1h30m, 36h, 2d. */
export function formatInterval(seconds: number): string {
  if (seconds > 0 && seconds % 86_400 === 0) return `${seconds / 86_400}d`;
  if (seconds < 120 && seconds !== 60) return `${seconds}s`;
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts)
    .map(([unit, count]) => (count === 0 ? "" : `${count}${unit}`))
    .join("");
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

interface Clipping {
  /** The share of the kept text that comes from its start. The rest comes from its end. */
  head?: number;
  /** What stands in for the characters that are left out. */
  mark?: string | ((leftOut: number) => string);
}

/** Fits a text into `maxLength`, the mark included. It never cuts inside a surrogate pair. */
export function clip(text: string, maxLength: number, { head = 1, mark = "…" }: Clipping = {}): string {
  if (text.length <= maxLength) return text;
  const markFor = typeof mark === "string" ? () => mark : mark;
  const kept = Math.max(0, maxLength - markFor(text.length).length);
  const fromStart = Math.round(kept * head);
  const start = text.slice(0, fromStart).replace(/[\uD800-\uDBFF]$/, "");
  const end = text.slice(text.length - (kept - fromStart)).replace(/^[\uDC00-\uDFFF]/, "");
  return start + markFor(text.length - start.length - end.length) + end;
}

export function firstLine(text: string, maxLength = 200): string {
  return clip(text.trimStart().split(/\r?\n/, 1)[0] ?? "", maxLength);
}

/** For text that another sentence follows, where a line break between them may be lost. */
export function asSentence(text: string): string {
  return text.trimEnd().replace(/(?<![.!?…])$/, ".");
}

export function formatMoney(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

interface Usage {
  input_tokens: number | null;
  output_tokens: number | null;
  cached_tokens: number | null;
  cost_usd: number | null;
}

/** Null when nothing at all was reported. */
export function formatUsage({ input_tokens, output_tokens, cached_tokens, cost_usd }: Usage): string | null {
  if (input_tokens === null && output_tokens === null && cost_usd === null) return null;
  const count = (tokens: number | null): string => tokens?.toLocaleString("en") ?? "unknown";
  const cached = cached_tokens ? ` (and ${count(cached_tokens)} cached)` : "";
  const cost = cost_usd === null ? "cost unknown" : formatMoney(cost_usd);
  return `${count(input_tokens)} tokens in${cached}, ${count(output_tokens)} out, ${cost}`;
}
