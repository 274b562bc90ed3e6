import { type Command, Option } from "@commander-js/extra-typings";
import { STATUSES } from "@/lib/model/statuses";
import { integer, nullIfNone } from "../../options";
import { writeVerb } from "../../program";
import type { Session } from "../../session";

export function moveVerbs(program: Command, session: Session): void {
  writeVerb(program, "move", "Move, assign or reprioritise cards: all of them, or none")
    .argument("<ids...>")
    .addOption(new Option("--to <status>", "the column").choices(STATUSES))
    .option("--assignee <name>", "none clears it")
    .option("--priority <n>", "a larger one goes first", integer)
    .option("--reason <text>", "kept as a comment")
    .option("--at <time>", "with --to scheduled: when to wake them, as an ISO time with its offset")
    .action(async (ids, { to, assignee, priority, reason, at }) => {
      const faces = await session.write("cards.move", {
        board: session.namedBoard,
        ids,
        to,
        assignee: assignee === undefined ? undefined : nullIfNone(assignee),
        priority,
        reason,
        wake_at: at,
      });
      await session.report(faces, () =>
        faces.map((face) => `${face.id} is ${face.status}, ${face.assignee ? `with ${face.assignee}` : "unassigned"}`),
      );
    });

  writeVerb(program, "reopen", "Take a done card up again")
    .argument("<id>")
    .argument("<reason...>", "what is still to be done")
    .action(async (id, words) => {
      const card = await session.write("cards.reopen", { ...session.card(id), reason: words.join(" ") });
      await session.report(card, () => `Reopened ${card.id} (${card.status})`);
    });

  writeVerb(program, "shelve", "Put a card that has not started back in triage")
    .argument("<id>")
    .option("--reason <text>", "kept as a comment")
    .action(async (id, { reason }) => {
      const card = await session.write("cards.shelve", { ...session.card(id), reason });
      await session.report(card, () => `${card.id} is in triage`);
    });
}
