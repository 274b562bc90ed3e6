import { loadFaces } from "@/lib/cards";
import { describeLandingState } from "@/lib/model/landing-words";
import { explainLanding } from "@/lib/model/why-landing";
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
  return (await survey.suspects(["review", "done"], { id: { in: ids } })).flatMap((card): Finding[] => {
    const face = faces.get(card.id);
    const why = face && explainLanding(face, fleet);
    if (!face?.landing || !why || why.moving) return [];
    const { state, branch, detail } = face.landing;
    const title = `Its work ${describeLandingState(state === "queued" ? "unlanded" : state, branch)}`;
    const found = { card, title, data: { branch, state } };
    if (state === "queued") {
      const actions = why.code === "dispatcher_down" ? [fixes.startDispatcher()] : [];
      return [{ ...found, kind: "unlanded", severity: "warning", detail: `${why.reason}. ${why.how}.`, actions }];
    }
    if (state === "unlanded") {
      const advice = "The card is done, but the branch does not have its commit.";
      return [{ ...found, kind: "unlanded", severity: "warning", detail: advice, actions: [fixes.land(card)] }];
    }
    const isDone = card.status === "done";
    const advice = `${detail ?? ""} ${isDone ? "Land" : "Approve"} it again once that is cleared.`.trim();
    const actions = isDone ? [fixes.land(card)] : [];
    return [{ ...found, kind: "landing_failed", severity: "error", detail: advice, actions }];
  });
}
