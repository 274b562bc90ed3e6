import { Refusal } from "@/lib/model/errors";
import { shellQuote } from "@/lib/model/shell";
import type { Blueprint } from "../blueprint";
import { deliver, recurrence, text, time } from "../slots";

export const DOC_WATCH: Blueprint = {
  key: "learn-docs",
  title: "Learn from docs",
  description: "Reads a documentation site, and makes a held card of each new, changed or removed page.",
  category: "Fleet",
  source: "built-in",
  needs: null,
  slots: [
    text("url", "Documentation URL", { help: "The landing page, or a sitemap" }),
    text("assignee", "Lane for released cards", { optional: true, help: "Left blank, the reviewer chooses" }),
    time("06:00"),
    recurrence("everyday"),
    deliver(),
  ],
  job({ cron, get }) {
    const url = get("url");
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new Refusal("invalid", "url must start with http:// or https://.", { field: "url" });
    }
    const lane = get("assignee") && ` --lane ${shellQuote(get("assignee"))}`;
    return { schedule: cron, command: `muster learn docs ${shellQuote(url)} --quiet${lane}` };
  },
};
