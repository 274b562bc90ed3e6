import type { CheckView } from "@/lib/model/checks";
import { handoffJson } from "@/lib/model/json-columns";
import type { LandingBrief } from "@/lib/model/views/git-work";
import type { Context } from "@/lib/platform/context";
import type { Handoff, Landing } from "@/lib/platform/db";

/** The parents' commits in a hand-off whose cards have since landed others. Only git can tell whether those hold them. */
export async function replacedIn(ctx: Context, handoff: Handoff): Promise<LandingBrief["replaced"]> {
  const replaced: LandingBrief["replaced"] = [];
  for (const { card, commit } of handoffJson.changes.read(handoff)?.carries ?? []) {
    const landed = await ctx.db.landing.findMany({
      where: { cardId: card, status: "landed" },
      orderBy: { id: "desc" },
    });
    if (landed[0] && landed.every((one) => one.commit !== commit) && (await hasLanded(ctx, card)))
      replaced.push({ card, commit, by: landed[0].commit });
  }
  return replaced;
}

function hasLanded(ctx: Context, id: string): Promise<boolean> {
  return ctx.db.direct.has("Card", { id, landing: "landed" });
}

/** Whether the red gate is one that an admin overrode. The maker has failed at that already, so it is a person's matter. */
export async function failsAsOverridden(ctx: Context, landing: Landing, checks: CheckView[]): Promise<boolean> {
  const earlier = handoffJson.checks.read(await ctx.db.direct.get("Handoff", { id: landing.handoffId }));
  const redGate = (all: CheckView[]): string | undefined =>
    all.find(({ gate, passed }) => gate && passed === false)?.gate?.command;
  const command = redGate(checks);
  return command !== undefined && command === redGate(earlier) && earlier.some(({ kind }) => kind === "override");
}
