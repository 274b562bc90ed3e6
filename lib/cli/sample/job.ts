import type { Metadata } from "@/lib/model/fields";
import type { CardView } from "@/lib/model/views/card";

/** What a sample job has to work with. */
export interface Bench {
  card: CardView;
  workspace: string;
  /** Says what the job is doing, in the log and on the card's face. */
  step(note: string): Promise<void>;
  /** The text of an attachment, or of a parent's artifact. */
  read(filename: string): string;
  /** What people wrote since the worker last asked a question, oldest first. */
  answers: string[];
  /** What reviewers said when they sent the card back, oldest first. */
  feedback: string[];
  /** How many of the card's hand-offs failed a check. */
  refusals: number;
}

export interface Finished {
  summary: string;
  metadata?: Metadata;
  /** Artifacts, by name. */
  files?: Record<string, string>;
}

export type Job = (bench: Bench) => Promise<Finished | { question: string }>;

export function money(amount: number): string {
  return `$${amount.toLocaleString("en", { maximumFractionDigits: 0 })}`;
}

export function percent(part: number, whole: number): string {
  return `${((100 * part) / (whole || 1)).toFixed(1)}%`;
}

export function markdownTable(headings: string[], rows: (string | number)[][]): string {
  const rule = headings.map((_, column) => (column === 0 ? "---" : "---:"));
  return [headings, rule, ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
