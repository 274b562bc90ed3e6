import type { Output } from "@/lib/api/operations/types";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { describeDeadEnd, describeHostWait, describeLanding, toMergeView } from "@/lib/model/landing-words";
import { isUnderWay } from "@/lib/model/repositories";
import type { LandingView } from "@/lib/model/views/landing";
import { follow } from "./follow";
import type { Session } from "./session";

type Landed = Output<"cards.land">;

const LOOK_SECONDS = 2;

/**
 * Follows a queued landing, and throws unless the work reaches its branch or a pull request. It asks in short requests,
 * so that no timeout cuts a long gate, and a server that restarts is waited for.
 */
export async function awaitLanding(session: Session, queued: Landed): Promise<Landed> {
  if (!queued.merge) return queued;
  const { id } = queued;
  let { landing } = queued.merge;
  let dispatched = false;

  const look = async (): Promise<boolean> => {
    landing = (await session.call("cards.landings", { id })).find((one) => one.id === landing.id) ?? landing;
    // A pushed landing has a detail while its forge does not answer.
    if (!isUnderWay(landing.status) || (landing.status === "pushed" && landing.detail !== null)) return true;
    if ((await session.call("fleet.status", {})).dispatcher.alive) return landing.waits_for_host !== null;
    if (!dispatched && !session.io.guest && !session.io.env.MUSTER_URL) {
      dispatched = true;
      await (await import("@/lib/api/server")).dispatchOnce({ max: 0, wait: true });
      return look();
    }
    landing = { ...landing, waits_for_host: landing.waits_for_host ?? LOCAL_HOST };
    return true;
  };

  await follow(session, { intervalSeconds: LOOK_SECONDS }, look);
  const { task } = await session.call("cards.show", { id });
  return requireLanded({ ...task, merge: toMergeView(landing) }, queued.completed_at !== null);
}

export function requireLanded(card: Landed, wasDone: boolean): Landed {
  const landing = card.merge?.landing;
  if (!landing || landing.status === "landed" || landing.status === "open") return card;
  throw new Refusal("conflict", describeDeadEnd(landing, wasDone) ?? describeMiss(card, landing, wasDone));
}

function describeMiss({ id, assignee }: Landed, landing: LandingView, wasDone: boolean): string {
  const what = `${id} ${describeLanding(landing)}.`;
  if (isUnderWay(landing.status)) {
    const wait = landing.waits_for_host === null ? landing.detail : describeHostWait(landing.waits_for_host);
    const next = `It has not landed yet, and keeps its place. \`muster landings ${id}\` shows how it ends.`;
    return [what, wait, next].filter(Boolean).join(" ");
  }
  const evidence = landing.conflicts.length > 0 ? "" : ` \`muster landings ${id}\` has the details.`;
  return `${what} It ${wasDone ? "" : "is not approved, and "}went back to ${assignee ?? "its queue"}.${evidence}`;
}
