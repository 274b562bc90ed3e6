/** One line of the table. */
export interface Finding {
  measure: string;
  unit: string;
  muster: number;
  /** What Muster's figure is compared with: Hermes, or Muster under other conditions. */
  against?: { name: string; value: number };
  target?: Target;
}

/** `times` and `within` bound Muster's figure over the other; `less` bounds the reverse; `atMost`, the figure itself. */
export type Target = { times: number } | { within: number } | { less: number } | { atMost: number };

export interface Verdict extends Finding {
  ratio: number | null;
  met: boolean | null;
}

export function judge(finding: Finding): Verdict {
  const { muster, against, target } = finding;
  const share = muster / (against?.value ?? Number.NaN);
  const ratio = target && "less" in target ? 1 / share : share;
  const verdict = { ...finding, ratio: against ? ratio : null };
  if (!target) return { ...verdict, met: null };
  if ("atMost" in target) return { ...verdict, met: muster <= target.atMost };
  if ("within" in target) return { ...verdict, met: ratio <= target.within };
  return { ...verdict, met: ratio >= ("less" in target ? target.less : target.times) };
}

export function toMarkdown(verdicts: Verdict[]): string {
  const rows = verdicts.map(({ measure, unit, muster, against, target, ratio, met }) => [
    measure,
    amount(muster, unit),
    against ? `${against.name}: ${amount(against.value, unit)}` : "",
    ratio === null ? "" : `${figure(ratio)}×${target && "less" in target ? " less" : ""}`,
    target ? describe(target, unit) : "",
    met === null ? "" : met ? "yes" : "**no**",
  ]);
  const heading = ["Measure", "Muster", "Compared with", "Ratio", "Target", "Met"];
  return [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function describe(target: Target, unit: string): string {
  if ("atMost" in target) return target.atMost === 0 ? "none" : `at most ${amount(target.atMost, unit)}`;
  if ("within" in target) return `at most ${target.within}×`;
  return "less" in target ? `${target.less}× less` : `at least ${target.times}×`;
}

function amount(value: number, unit: string): string {
  return `${figure(value)} ${unit}`.trim();
}

function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function cards(count: number): string {
  return `${count.toLocaleString("en")} cards`;
}

/** On stderr, which leaves stdout to the table. */
export function progress(line: string): void {
  console.error(`${Math.round(process.uptime()).toString().padStart(4)} s  ${line}`);
}
