import { Prose } from "./prose";

export const LANES = ["analyst", "coder", "ops", "writer"];

/** Cards arrive at one rate on every board, so a larger board is an older one. */
const ARRIVAL_MS = 30_000;
const WAIT_MS = 2_000;
const WORK_MS = 20_000;

/** Of each 20 cards these are open: 5% blocked, 5% ready, and 10% waiting for the card before. The rest are done. */
const OPEN: Record<number, PlannedCard["status"]> = { 4: "blocked", 5: "todo", 14: "ready", 15: "todo" };
const DONE_AFTER_A_PARENT = 9;

/** A card as both systems are given it. Times are in milliseconds. */
export interface PlannedCard {
  seq: number;
  id: string;
  status: "done" | "todo" | "blocked" | "ready";
  title: string;
  body: string;
  /** Ready cards have none, so that neither dispatcher starts them. */
  assignee: string | null;
  tenant: string | null;
  priority: number;
  parent: string | null;
  createdAt: number;
  /** A done or blocked card has one, and its summary is the hand-off or the reason. */
  run: { startedAt: number; endedAt: number; summary: string; tokens: number } | null;
}

/** Scattered as drawn ids are, and never the same for two numbers. */
export function idOf(seq: number): string {
  return `t_${(Math.imul(seq, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0")}`;
}

export function* planBoard(size: number, now: number): Generator<PlannedCard> {
  for (let seq = 1; seq <= size; seq++) {
    const prose = new Prose(seq);
    const status = OPEN[seq % 20] ?? "done";
    const createdAt = now - (size - seq + 1) * ARRIVAL_MS;
    const startedAt = createdAt + WAIT_MS;
    yield {
      seq,
      id: idOf(seq),
      status,
      title: prose.title(),
      body: prose.text(200),
      assignee: status === "ready" ? null : (LANES[prose.below(LANES.length)] ?? null),
      tenant: [null, "acme", "globex"][prose.below(3)] ?? null,
      priority: prose.below(10) === 0 ? 1 + prose.below(3) : 0,
      parent: status === "todo" || seq % 20 === DONE_AFTER_A_PARENT ? idOf(seq - 1) : null,
      createdAt,
      run:
        status === "done" || status === "blocked"
          ? { startedAt, endedAt: startedAt + WORK_MS, summary: prose.text(60), tokens: 2000 + prose.below(30_000) }
          : null,
    };
  }
}
