import { loadFaces } from "@/lib/cards";
import { describeLandingState } from "@/lib/model/landing-words";
import { explainLanding } from "@/lib/model/why-landing";
import type { Context } from "@/lib/platform/context";
import { wasApproved } from "@/lib/review/landing";
import * as fixes from "./fixes";
import { type Finding, MAX_SUSPECTS, type Survey } from "./survey";

/** Accepted work that is not on its branch, and will not get there by itself. */
export async function unlandedWork(survey: Survey): Promise<Finding[]> {
  const { ctx, fleet, cardId } = survey;
  // Through the index of landing states, since a search by status would read every done card.
  const where = { ...(cardId && { id: cardId }), landing: ["unlanded", "failed", "queued"] };
  const waiting = (await ctx.db.direct.all("Card", where, ["id", "boardSlug", "status", "landing"]))
    .filter(({ boardSlug, status }) => status !== "archived" && survey.boards.includes(boardSlug))
    .sort((a, b) => Number(a.landing === "unlanded") - Number(b.landing === "unlanded"));
  if (waiting.length === 0) return [];
  const ids = survey.bounded(waiting.slice(0, MAX_SUSPECTS + 1)).map(({ id }) => id);
  const faces = new Map((await loadFaces(ctx, { where: { id: { in: ids } } })).map((face) => [face.id, face]));
  const hashes = await approvedHashes(ctx, ids);
  return (await survey.suspects(["review", "done"], { id: { in: ids } })).flatMap((card): Finding[] => {
    const hash = hashes.get(card.id);
    const actions = hash === undefined ? [] : [fixes.land(card, hash)];
    const face = faces.get(card.id);
    const why = face && explainLanding(face, fleet);
    if (!face?.landing || !why || why.moving) return [];
    const { state, branch, detail } = face.landing;
    const title = `Its work ${describeLandingState(state === "queued" ? "unlanded" : state, branch)}`;
    const found = { card, title, data: { branch, state } };
    if (state === "queued") {
      const start = why.code === "dispatcher_down" ? [fixes.startDispatcher()] : [];
      return [
        { ...found, kind: "unlanded", severity: "warning", detail: `${why.reason}. ${why.how}.`, actions: start },
      ];
    }
    if (state === "unlanded") {
      const unread = hash === undefined ? " No reviewer approved it, so read its diff and land it on its card." : "";
      const advice = `The card is done, but the branch does not have its commit.${unread}`;
      return [{ ...found, kind: "unlanded", severity: "warning", detail: advice, actions }];
    }
    const isDone = card.status === "done";
    const advice = `${detail ?? ""} ${isDone ? "Land" : "Approve"} it again once that is cleared.`.trim();
    return [{ ...found, kind: "landing_failed", severity: "error", detail: advice, actions }];
  });
}

/** The hand-offs that one click may land: those of done cards that a reviewer approved. */
async function approvedHashes(ctx: Context, ids: string[]): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const { id, handoffId } of await ctx.db.direct.all("Card", { id: ids, status: "done" }, ["id", "handoffId"])) {
    if (handoffId !== null && (await wasApproved(ctx, { id })))
      hashes.set(id, (await ctx.db.direct.get("Handoff", { id: handoffId })).hash);
  }
  return hashes;
}
