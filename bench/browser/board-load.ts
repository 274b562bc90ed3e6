import type { Install } from "@/e2e/support/install";

const EVENTS_PER_SECOND = 20;
const LANES = ["analyst", "coder", "ops", "writer"];
const BUSY_CARDS = 50;
const BATCH = 250;
const MOST_UNANSWERED = 10;

/** Spreads open cards over Triage, Todo, Ready and Blocked. Returns the first ones, which are at their tops. */
export async function fillBoard(muster: Install, size: number): Promise<string[]> {
  for (const name of LANES) await muster.call("lanes.add", { name, kind: "manual" });
  const cards = Array.from({ length: size }, (_, number) => ({
    key: `card ${number}`,
    title: `Reconcile batch ${number} of the invoices with the ledger`,
    assignee: LANES[number % LANES.length],
    tenant: number % 3 ? "acme" : "globex",
    triage: number % 5 === 1,
    ...(number % 5 === 2 && { initial_status: "blocked" as const }),
    ...(number % 5 === 3 && { parents: [`card ${number - 3}`] }),
  }));
  for (let first = 0; first < size; first += BATCH) {
    await muster.call("cards.createGraph", { board: "default", cards: cards.slice(first, first + BATCH) });
  }
  const busy = await muster.call("cards.list", { board: "default", sort: "created", limit: BUSY_CARDS });
  return busy.map((card) => card.id);
}

let step = 0;

/** Reorders and moves cards that are on screen. Stopping gives the rate of events that was reached. */
export function keepBusy(muster: Install, ids: string[]): () => Promise<number> {
  const cursor = async (): Promise<number> => (await muster.call("events.list", {})).cursor;
  const first = cursor();
  const started = performance.now();
  const sent: Promise<unknown>[] = [];
  let answered = 0;
  const change = async (n: number): Promise<unknown> => {
    const id = ids[(n * 7) % ids.length] ?? "";
    const status = n % 3 === 0 ? await muster.status(id) : undefined;
    if (status === "ready") return muster.call("cards.schedule", { id });
    if (status === "scheduled") return muster.call("cards.unblock", { id });
    return muster.call("cards.edit", { id, priority: 1 + (n % 97) });
  };
  const timer = setInterval(() => {
    // A late timer makes up for what it missed. A write that loses a race shows in the rate.
    const due = ((performance.now() - started) / 1000) * EVENTS_PER_SECOND;
    // On an overloaded machine the rate falls, rather than writes piling up without end.
    while (sent.length < due && sent.length - answered < MOST_UNANSWERED) {
      sent.push(
        change(step++)
          .catch(() => undefined)
          .finally(() => answered++),
      );
    }
  }, 1000 / EVENTS_PER_SECOND);
  return async () => {
    clearInterval(timer);
    await Promise.all(sent);
    const seconds = (performance.now() - started) / 1000;
    return ((await cursor()) - (await first)) / seconds;
  };
}
