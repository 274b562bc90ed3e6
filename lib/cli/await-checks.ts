import type { Output } from "@/lib/api/operations/types";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { CardView } from "@/lib/model/views/card";
import { follow } from "./follow";
import { insideWorker } from "./identity";
import type { Session } from "./session";

type HandedIn = Output<"cards.complete">;

const LOOK_SECONDS = 2;
const PASSED = ["completed", "review_requested"];

/**
 * Follows a submitted hand-off to its outcome, and throws the reason if it did not pass. A worker's own is checked
 * only once the worker has stopped, so there it must not wait.
 */
export async function awaitChecks(session: Session, card: HandedIn, { wait }: { wait: boolean }): Promise<HandedIn> {
  if (card.handoff === "applied" || !wait || insideWorker(session.io)) return card;
  let latest = card;
  let dispatched = false;
  const giveUp = (reason: string): true => {
    session.warn(`${card.id} is not decided yet. ${reason}`);
    return true;
  };

  const look = async (): Promise<boolean> => {
    const { task, runs, events } = await session.call("cards.show", { id: card.id });
    const run = runs.find(({ id }) => id === card.current_run_id) ?? runs.at(-1);
    if (run?.outcome) {
      requirePassed(card, run.outcome, run.error);
      latest = { ...task, handoff: "applied" };
      return true;
    }
    const judgeIsDown = events.some(({ kind, run_id }) => kind === "judge_failed" && run_id === run?.id);
    if (run?.phase === "waiting" || judgeIsDown) return giveUp(run?.note ?? "The judge does not answer.");
    if ((await session.call("fleet.status", {})).dispatcher.alive) return false;
    if (dispatched || session.io.guest || session.io.env.MUSTER_URL)
      return giveUp("Its checks wait for a dispatcher, and none is running.");
    dispatched = true;
    await (await import("@/lib/api/server")).dispatchOnce({ max: 0, wait: true });
    return look();
  };

  try {
    await follow(session, { intervalSeconds: LOOK_SECONDS }, look);
    return latest;
  } catch (error) {
    // A claim's token dies with its run, and the refusal is then all that its holder can learn.
    const outcome = isRefusal(error, "unauthenticated") && /has ended \((\w+)\)/.exec(error.message)?.[1];
    if (!outcome) throw error;
    requirePassed(card, outcome, null);
    return { ...card, status: outcome === "completed" ? "done" : "review", current_run_id: null, handoff: "applied" };
  }
}

function requirePassed({ id }: CardView, outcome: string, error: string | null): void {
  if (PASSED.includes(outcome)) return;
  const verdict = outcome === "check_failed" ? "did not pass its checks" : `was not accepted (${outcome})`;
  throw new Refusal("conflict", `The hand-off of ${id} ${verdict}. ${error ?? `See \`muster checks ${id}\`.`}`);
}
