/** What happened in one history, in words, and how often each kind of thing did. */
export class Story {
  readonly lines: string[] = [];
  readonly counts = new Map<string, number>();

  /** Counts `what`, and tells it with whom or where. */
  tell(what: string, about?: string) {
    this.count(what);
    this.note(about ? `${about}: ${what}` : what);
  }

  note(line: string) {
    this.lines.push(line);
  }

  count(what: string, times = 1) {
    this.counts.set(what, (this.counts.get(what) ?? 0) + times);
  }
}

const TOTALS = ["histories", "cards", "hand-offs", "landings", "conflicts", "red gates", "kills"];

export function tallyOf(stories: Story[], failedSeeds: number[]): string {
  const all = new Story();
  for (const { counts } of stories) for (const [what, times] of counts) all.count(what, times);
  const kinds = [...all.counts.keys()].filter((what) => !TOTALS.includes(what)).sort();
  const rows = [...TOTALS, ...kinds].map((what) => `${String(all.counts.get(what) ?? 0).padStart(6)}  ${what}`);
  return [...rows, `Failing seeds: ${failedSeeds.join(" ") || "none"}`].join("\n");
}
