import { type Command, Option } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { cardPages, FIRST_PAGE_CARDS } from "@/lib/model/card-pages";
import { CARD_SORTS, STATUSES } from "@/lib/model/statuses";
import type { CardView } from "@/lib/model/views/card";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { oneLine } from "../../text";

const LANDING_NOTES = {
  unlanded: "not landed",
  queued: "landing",
  open: "pull request open",
  failed: "could not land",
};

export function listVerb(program: Command, session: Session): void {
  verb(program, "list", "List the board's cards")
    .alias("ls")
    .option("--mine", "only cards assigned to you")
    .option("--assignee <name>", "only this assignee's")
    .addOption(new Option("--status <status>", "only those in this status").choices(STATUSES))
    .option("--tenant <name>", "only this tenant's")
    .option("--session <id>", "only those made in this session")
    .option("--workflow-template-id <id>", "only those of this workflow")
    .option("--step-key <key>", "only those at this step")
    .option("--archived", "include archived cards")
    .addOption(new Option("--sort <order>", "priority unless given").choices(CARD_SORTS))
    .option("--limit <count>", "no more than this many", atLeast(1))
    .option("--after <id>", "start after this card")
    .action(async (options) => {
      const { mine, assignee, status, tenant, archived, sort, limit, after } = options;
      const query = {
        ...{ board: session.board, mine, assignee, status, tenant, archived, sort, limit, after },
        session: options.session,
        workflow_template_id: options.workflowTemplateId,
        step_key: options.stepKey,
      };
      if (session.options.json) return printJson(session, query);
      let count = 0;
      for await (const page of cardPages(query, (bounds) => session.call("cards.list", { ...query, ...bounds }))) {
        count += page.length;
        await session.print.lines(page.map(formatCard));
        if (session.print.readerGone.aborted) return;
      }
      if (count === 0) await session.print.lines(`No matching cards on the board "${session.board}".`);
    });
}

/** A long list comes ready to print, since parsing it and writing it out again would double the time. */
async function printJson(session: Session, query: Input<"cards.list">): Promise<void> {
  const start = await session.call("cards.list", {
    ...query,
    limit: Math.min(query.limit ?? FIRST_PAGE_CARDS, FIRST_PAGE_CARDS),
  });
  if (start.length < FIRST_PAGE_CARDS) return session.print.json(start);
  const { content } = await (await session.connection()).client.download("cards.stream", query);
  for await (const chunk of content) {
    await session.print.raw(chunk);
    if (session.print.readerGone.aborted) return;
  }
}

function formatCard({ id, status, assignee, tenant, title, landing }: CardView): string {
  const owner = (assignee ?? "(unassigned)").padEnd(20);
  const note = landing === null || landing === "landed" ? "" : `  (${LANDING_NOTES[landing]})`;
  return oneLine(`${id}  ${status.padEnd(9)}  ${owner}  ${tenant ? `[${tenant}] ` : ""}${title}${note}`);
}
