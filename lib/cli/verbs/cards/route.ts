import type { Command } from "@commander-js/extra-typings";
import type { CardView } from "@/lib/model/views/card";
import { awaitWorkerStop } from "../../follow";
import { nullIfNone, runIdOption, usageError } from "../../options";
import { guardedVerb, writeVerb } from "../../program";
import type { Session } from "../../session";

export function routeVerbs(program: Command, session: Session): void {
  guardedVerb(program, "assign", "Assign a card to a lane or a person")
    .argument("<id>")
    .argument("<assignee>", "none clears it")
    .action(async (id, assignee) => {
      const card = await session.write("cards.assign", { ...session.card(id), assignee: nullIfNone(assignee) });
      await session.report(card, () => `Assigned ${card.id} to ${card.assignee ?? "(unassigned)"}`);
    });

  guardedVerb(program, "reassign", "Assign a card, stopping its worker first if asked")
    .argument("<id>")
    .argument("<assignee>", "none clears it")
    .option("--reclaim", "stop the card's worker first, and wait up to 20 seconds for it to be gone")
    .option("--reason <text>", "why it is stopped")
    .action(async (id, assignee, { reclaim, reason }) => {
      const ref = session.card(id);
      const card = await session.write("cards.reassign", { ...ref, assignee: nullIfNone(assignee), reclaim, reason });
      if (reclaim) await awaitWorkerStop(session, ref);
      await session.report(card, () => `Reassigned ${card.id} to ${card.assignee ?? "(unassigned)"}`);
    });

  guardedVerb(
    program,
    "reclaim",
    "Stop a card's worker, wait up to 20 seconds for it to be gone, and queue the card again",
  )
    .argument("<id>")
    .option("--reason <text>", "why it is stopped")
    .addOption(runIdOption())
    .action(async (id, { reason }) => {
      const card = await session.write("cards.reclaim", { ...session.guardedCard(id), reason });
      await awaitWorkerStop(session, session.card(id));
      await session.report(card, () => `Reclaimed ${card.id}`);
    });

  writeVerb(program, "link", "Make a card wait for a parent")
    .argument("<parent>")
    .argument("<child>")
    .option("--related", "only mark the two as related; neither waits")
    .action(async (parent, child, { related }) => {
      const kind = related ? "related" : "gates";
      const card = await session.write("cards.link", { ...session.card(child), parent, kind });
      await session.report(card, () => `Linked ${parent} -> ${child}${related ? " (related)" : ""}`);
      session.warn(...card.warnings);
    });

  writeVerb(program, "unlink", "Remove a link between two cards")
    .argument("<parent>")
    .argument("<child>")
    .action(async (parent, child) => {
      const card = await session.write("cards.unlink", { ...session.card(child), parent });
      await session.report(card, () => `Unlinked ${parent} -> ${child}`);
    });

  guardedVerb(
    program,
    "archive",
    "Archive cards. An unfinished one is cancelled, and its worker stopped as by `reclaim`",
  )
    .argument("[ids...]")
    .option("--reason <text>", "kept as a comment")
    .option("--rm <ids...>", "hide cards that are already archived; their history is kept")
    .action(async (ids, { reason, rm }) => {
      if (ids.length > 0 === (rm !== undefined)) throw usageError("Name cards to archive, or with --rm cards to hide.");
      const hide = (id: string): Promise<CardView> => session.write("cards.hide", session.card(id));
      const archive = async (id: string): Promise<CardView> => {
        const card = await session.write("cards.archive", { ...session.card(id), reason });
        if (card.cancelled && card.started_at !== null) await awaitWorkerStop(session, session.card(id));
        return card;
      };
      if (rm) await session.eachCard(rm, hide, (card) => `Hid ${card.id}; its history is kept`);
      else await session.eachCard(ids, archive, (card) => `Archived ${card.id}${card.cancelled ? " (cancelled)" : ""}`);
    });
}
