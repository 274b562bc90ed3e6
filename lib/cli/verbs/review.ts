import type { Command } from "@commander-js/extra-typings";
import { runIdOption, usageError } from "../options";
import { writeVerb } from "../program";
import type { Session } from "../session";

export function reviewVerbs(program: Command, session: Session): void {
  asDecision(writeVerb(program, "approve", "Approve a card in review"))
    .option("--note <text>", "the same, as an option")
    .action(async (first, words, { hash, note, reason }) => {
      const { id, text } = session.cardAndText(first, words);
      const card = await session.write("cards.approve", {
        ...session.guardedCard(id),
        hash,
        note: text ?? note ?? reason,
      });
      await session.report(card, () => `Approved ${id}`);
    });

  asDecision(writeVerb(program, "request-changes", "Send a card in review back to whoever did the work")).action(
    async (first, words, { hash, reason: flagged }) => {
      const { id, text: reason = flagged } = session.cardAndText(first, words);
      if (reason === undefined) throw usageError("Say what should change.");
      const card = await session.write("cards.requestChanges", { ...session.guardedCard(id), hash, reason });
      await session.report(card, () => `Sent ${id} back to ${card.assignee ?? "its queue"}`);
    },
  );

  asDecision(writeVerb(program, "reject", "Reject a card in review. It is cancelled, and its children wait")).action(
    async (first, words, { hash, reason }) => {
      const { id, text } = session.cardAndText(first, words);
      const card = await session.write("cards.reject", { ...session.guardedCard(id), hash, reason: text ?? reason });
      await session.report(card, () => `Rejected ${id}`);
    },
  );

  writeVerb(program, "reopen-review", "Take cards out of review, undecided, and queue them again")
    .argument("<ids...>")
    .option("--reason <text>", "kept as a comment")
    .action((ids, { reason }) =>
      session.eachCard(
        ids,
        (id) => session.write("cards.reopenReview", { ...session.card(id), reason }),
        (card) => `Reopened ${card.id} (${card.status})`,
      ),
    );
}

function asDecision(command: Command): Command<[string | undefined, string[]], { hash?: string; reason?: string }> {
  return command
    .argument("[id]")
    .argument("[reason...]", "kept as a comment")
    .option("--hash <hash>", "the hand-off that you read, from `muster show`; refused if there is a newer one")
    .addOption(runIdOption())
    .option("--reason <text>", "the reason, as an option");
}
