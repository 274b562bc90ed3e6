import { type Command, Option } from "@commander-js/extra-typings";
import { CARD_SORTS, STATUSES } from "@/lib/model/statuses";
import type { CardView } from "@/lib/model/views/card";
import type { Input } from "@/lib/operations/types";
import { atLeast } from "../options";
import { verb } from "../program";
import type { Session } from "../session";
import { oneLine } from "../text";

const PAGE_CARDS = 250;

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
      const pages = pagesOf(session, {
        ...{ board: session.board, mine, assignee, status, tenant, archived, sort, limit, after },
        session: options.session,
        workflow_template_id: options.workflowTemplateId,
        step_key: options.stepKey,
      });
      if (session.options.json) return session.print.jsonPages(pages);
      let count = 0;
      for await (const page of pages) {
        count += page.length;
        await session.print.lines(page.map(formatCard));
      }
      if (count === 0) await session.print.lines(`No matching cards on the board "${session.board}".`);
    });
}

async function* pagesOf(session: Session, query: Input<"cards.list">): AsyncGenerator<CardView[]> {
  let { after, limit: left = Number.POSITIVE_INFINITY } = query;
  while (left > 0 && !session.print.readerGone.aborted) {
    const page = await session.call("cards.list", { ...query, after, limit: Math.min(left, PAGE_CARDS) });
    yield page;
    if (page.length < PAGE_CARDS) return;
    left -= page.length;
    after = page.at(-1)?.id;
  }
}

function formatCard({ id, status, assignee, tenant, title }: CardView): string {
  const owner = (assignee ?? "(unassigned)").padEnd(20);
  return oneLine(`${id}  ${status.padEnd(9)}  ${owner}  ${tenant ? `[${tenant}] ` : ""}${title}`);
}
