import { loadCard } from "@/lib/cards";
import { quoted } from "@/lib/model/seen";
import type { SeenGuard } from "@/lib/platform/context";
import { loadSite, toSiteView } from "./store";

export const siteGuard: SeenGuard<{ site: number }> = {
  async look(ctx, { site }) {
    const facts = await toSiteView(ctx, await loadSite(ctx, site));
    return { subject: facts.prefix, facts };
  },
  says: { scan: () => "its latest scan is not the one that you saw" },
};

/** A card stands for one version of its page, so its id names that. What can change beside it is who would work it. */
export const heldGuard: SeenGuard<{ ids: string[] }> = {
  async look(ctx, { ids }) {
    const assignees: Record<string, string | null> = {};
    for (const id of ids) assignees[id] = (await loadCard(ctx, { id })).assignee;
    return { subject: ids.length === 1 ? "The card" : "The selection", facts: { assignees } };
  },
  says: {
    assignees({ saw, now }) {
      const [before, after] = [Object(saw), Object(now)];
      const moved = Object.keys(after).filter((id) => after[id] !== before[id]);
      const first = moved.slice(0, 3).map((id) => `${id} is now for ${after[id] ? quoted(after[id]) : "nobody"}`);
      return first.join(", ") + (moved.length > 3 ? `, and ${moved.length - 3} more have moved` : "");
    },
  },
};
