import { SYSTEM } from "@/lib/model/access";
import { firstLine } from "@/lib/model/format";
import { inReadTransaction } from "@/lib/platform/context";
import { recordFailure, recordOpened } from "@/lib/review/landing";
import type { Pull } from "./forge";
import { headBranchOf, isUnchanged, objectionOf, postOnce, record, saveRow, type Visit } from "./standing";
import { describeWork, isMarked, markOf } from "./words";

const TITLE_CHARACTERS = 250;

/** Gives a pushed landing its pull request, which is `known` if the card has one open. The approval then takes effect. */
export async function openPull(visit: Visit, known: Pull | null): Promise<void> {
  const { app, forge, card, landing, handoff } = visit;
  const objection = await inReadTransaction({ app, actor: SYSTEM }, (ctx) => objectionOf(ctx, visit));
  if (objection)
    return record(visit, async (ctx, now) => isUnchanged(visit, now) && recordFailure(ctx, now.landing, objection));

  const text = describeWork(app, card, handoff, landing);
  const pull =
    known ??
    (await contractPull(visit)) ??
    (await findPull(visit)) ??
    (await forge.open({
      head: headBranchOf(card, landing.branch),
      base: landing.branch ?? "",
      title: firstLine(card.title, TITLE_CHARACTERS),
      body: `${markOf(handoff.hash)}\n\n${text}`,
    }));
  if (pull !== known) await adopt(visit, pull);
  // The next look records the merge.
  if (pull.state === "merged") return;
  await postOnce(visit, pull, handoff.hash, text);
  await record(visit, async (ctx, now) => {
    await saveRow(ctx, now.row, { state: "open", url: pull.url });
    if (!isUnchanged(visit, now)) return;
    const late = await objectionOf(ctx, now);
    await (late ? recordFailure(ctx, now.landing, late) : recordOpened(ctx, now.landing, pull.url));
  });
}

/** Takes up a pull request that Muster opened and never recorded, or that someone opened in place of a closed one. */
export async function adoptStray(visit: Visit): Promise<boolean> {
  const pull = await findPull(visit);
  if (!pull || !(visit.landing.status === "open" || isMarked(pull.body))) return false;
  await adopt(visit, pull);
  return true;
}

function adopt(visit: Visit, { number, url }: Pull): Promise<void> {
  return record(visit, (ctx, { row }) => saveRow(ctx, row, { number, url, state: "open" }));
}

/** The one that is open for the branch, or the one for this very hand-off that was merged before it could be recorded. */
async function findPull({ forge, card, landing, handoff, row }: Visit): Promise<Pull | undefined> {
  const pulls = await forge.pullsOf(headBranchOf(card, landing.branch), landing.branch ?? "");
  return (
    pulls.find(({ state }) => state === "open") ??
    pulls.find(
      ({ state, body, number }) => state === "merged" && number !== row.number && body.startsWith(markOf(handoff.hash)),
    )
  );
}

/** Under a completion contract the worker has opened one itself, perhaps from a branch of another name. */
async function contractPull({ forge, card, landing, row }: Visit): Promise<Pull | null> {
  const [, slug = "", number] = /\/([^/]+\/[^/]+)\/pull\/(\d+)$/.exec(card.completionContract ?? "") ?? [];
  if (forge.isGitea || `/repos/${slug}`.toLowerCase() !== forge.path.toLowerCase()) return null;
  const pull = await forge.pull(Number(number));
  const isUsable = pull?.state === "open" || (pull?.state === "merged" && pull.number !== row.number);
  return isUsable && pull.head === landing.commit && pull.base === landing.branch ? pull : null;
}
