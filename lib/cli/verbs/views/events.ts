import { type Command, Option } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { follow } from "../../follow";
import { atLeast, list, seconds } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { formatEvent } from "../../text";

export function eventVerbs(program: Command, session: Session): void {
  verb(program, "tail", "Print a card's events, and follow them, even across a restart of the server")
    .argument("[id]")
    .addOption(intervalOption())
    .action(async (id, { interval }) => {
      const card = await session.call("cards.why", session.card(id));
      await printEvents(session, { task_id: card.id, cursor: 0 }, interval);
    });

  verb(program, "watch", "Follow the board's events, even across a restart of the server")
    .option("--assignee <name>", "only those of this assignee's cards")
    .option("--tenant <name>", "only those of this tenant's cards")
    .option("--kinds <kinds>", "only these, such as completed,blocked", list)
    .option("--all", "on every board")
    .option("--cursor <id>", "start after this event, and not from now", atLeast(0))
    .addOption(intervalOption())
    .action(async ({ all, interval, assignee, tenant, kinds, cursor: from }) => {
      const board = all ? undefined : (await session.call("boards.show", { board: session.board })).slug;
      const cursor = from ?? (await session.call("events.list", { board })).cursor;
      session.print.note(`Watching ${board ? `the board "${board}"` : "every board"}. Ctrl-C stops.`);
      await printEvents(session, { board, assignee, tenant, kinds, cursor }, interval);
    });
}

function intervalOption(): Option<"--interval <seconds>", undefined, number, number> {
  const description = "events arrive at once; this is how often to check for a missed one";
  return new Option("--interval <seconds>", description).argParser(seconds).default<number>(5);
}

/** With --json, one object a line. */
async function printEvents(session: Session, query: Input<"events.list">, intervalSeconds: number): Promise<void> {
  let { cursor } = query;
  await follow(session, { intervalSeconds }, async () => {
    for (let more = true; more && !session.print.readerGone.aborted; ) {
      const page = await session.call("events.list", { ...query, cursor });
      ({ cursor, more } = page);
      if (session.options.json)
        await session.print.raw(page.events.map((event) => `${JSON.stringify(event)}\n`).join(""));
      else await session.print.lines(page.events.map(formatEvent));
    }
    return false;
  });
}
