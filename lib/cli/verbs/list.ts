import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "@commander-js/extra-typings";
import { CARD_SORTS, STATUSES } from "@/lib/model/statuses";
import type { CardView } from "@/lib/model/views/card";
import type { Input } from "@/lib/operations/types";
import { atLeast } from "../options";
import { verb } from "../program";
import type { Session } from "../session";
import { oneLine } from "../text";

const FIRST_PAGE_CARDS = 250;
const MOST_PAGE_CARDS = 1000;
const PAGE_CHARACTERS = 4_000_000;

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

/** The server reads each page while the one before is being printed. */
async function* pagesOf(session: Session, query: Input<"cards.list">): AsyncGenerator<CardView[]> {
  let { limit: left = Number.POSITIVE_INFINITY } = query;
  let limit = Math.min(left, FIRST_PAGE_CARDS);
  let page = await session.call("cards.list", { ...query, limit });
  while (page.length === limit && left > limit && !session.print.readerGone.aborted) {
    left -= limit;
    limit = Math.min(left, nextPageSize(page));
    const next = session.call("cards.list", { ...query, after: page.at(-1)?.id, limit });
    // Its failure is thrown below, once this page is out.
    next.catch(() => {});
    // Printing holds the event loop, so the request must have left first.
    await sleep(1);
    yield page;
    page = await next;
  }
  yield page;
}

/** Large pages save round trips, and small ones keep memory flat when cards are long. */
function nextPageSize(page: CardView[]): number {
  const characters = page.reduce((sum, { body, result }) => sum + (body?.length ?? 0) + (result?.length ?? 0), 1);
  return Math.min(MOST_PAGE_CARDS, Math.ceil((PAGE_CHARACTERS * page.length) / characters));
}

function formatCard({ id, status, assignee, tenant, title }: CardView): string {
  const owner = (assignee ?? "(unassigned)").padEnd(20);
  return oneLine(`${id}  ${status.padEnd(9)}  ${owner}  ${tenant ? `[${tenant}] ` : ""}${title}`);
}
