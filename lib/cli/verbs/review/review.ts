import { Argument, type Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { firstLine, plural } from "@/lib/model/format";
import { runIdOption, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";

export function reviewVerbs(program: Command, session: Session): void {
  asDecision(writeVerb(program, "approve", "Approve a card in review"))
    .option("--note <text>", "the same, as an option")
    .option("--merge", "merge the approved commit into the branch that its repository has checked out")
    .action(async (first, words, { hash, note, reason, merge }) => {
      const { id, text } = session.cardAndText(first, words);
      const card = await session.write("cards.approve", {
        ...session.guardedCard(id),
        hash,
        note: text ?? note ?? reason,
        merge,
      });
      if (card.merge?.outcome === "conflict") {
        const { branch, conflicts } = card.merge;
        throw new Refusal(
          "conflict",
          `${id} conflicts with ${branch} in ${conflicts.join(", ")}. It is not approved, and went back to ${card.assignee ?? "its queue"}.`,
        );
      }
      await session.report(
        card,
        () => `Approved ${id}${card.merge ? `, and merged it into ${card.merge.branch}` : ""}`,
      );
    });

  asDecision(writeVerb(program, "request-changes", "Send a card in review back to whoever did the work"))
    .option(
      "--line <path:line:text>",
      "a comment on a line, or with -LINE on a removed one; repeatable",
      addLineComment,
      [],
    )
    .action(async (first, words, { hash, reason: flagged, line: comments }) => {
      const { id, text: reason = flagged } = session.cardAndText(first, words);
      if (reason === undefined && comments.length === 0) throw usageError("Say what should change.");
      const card = await session.write("cards.requestChanges", { ...session.guardedCard(id), hash, reason, comments });
      await session.report(card, () => `Sent ${id} back to ${card.assignee ?? "its queue"}`);
    });

  asDecision(writeVerb(program, "reject", "Reject a card in review. It is cancelled, and its children wait")).action(
    async (first, words, { hash, reason }) => {
      const { id, text } = session.cardAndText(first, words);
      const card = await session.write("cards.reject", { ...session.guardedCard(id), hash, reason: text ?? reason });
      await session.report(card, () => `Rejected ${id}`);
    },
  );

  verb(program, "reviews", "List the cards in review, those that hold up the most work first").action(async () => {
    const queue = await session.call("review.queue", { board: session.namedBoard });
    const lines = queue.items.map(
      ({ id, hash, holds_up, risks, title }) =>
        `${id}:${hash}\n  ${firstLine(title)}\n  Holds up ${plural(holds_up, "card")}. ${risks.join(". ") || "Low-risk"}.`,
    );
    await session.report(queue, () => lines.join("\n") || "Nothing waits for review.");
  });

  writeVerb(program, "decide", "Approve or reject several low-risk cards: all of them, or none")
    .addArgument(new Argument("<decision>", "for all of them").choices(["approve", "reject"] as const))
    .argument("<id:hash...>", "as `muster reviews` prints them")
    .option("--note <text>", "kept as a comment on each")
    .action(async (decision, pairs, { note }) => {
      const result = await session.write("review.decide", { decision, items: pairs.map(parseItem), note });
      const verb = decision === "approve" ? "Approved" : "Rejected";
      await session.report(result, () => result.cards.map((card) => `${verb} ${card.id}`).join("\n"));
    });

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

type LineComments = NonNullable<Input<"cards.requestChanges">["comments"]>;

function addLineComment(text: string, earlier: LineComments): LineComments {
  const [, path, removed, line, body] = /^(.+?):(-?)(\d+):(.+)$/s.exec(text) ?? [];
  if (!path || !body) throw usageError(`--line takes PATH:LINE:TEXT, such as "src/sum.js:3:Handle an empty list".`);
  return [...earlier, { path, line: Number(line), side: removed ? "old" : "new", body: body.trim() }];
}

function parseItem(pair: string): { id: string; hash: string } {
  const [id, hash] = pair.split(":");
  if (!id || !hash) throw usageError(`"${pair}" is not ID:HASH. \`muster reviews\` prints both.`);
  return { id, hash };
}

function asDecision(command: Command): Command<[string | undefined, string[]], { hash?: string; reason?: string }> {
  return command
    .argument("[id]")
    .argument("[reason...]", "kept as a comment")
    .option("--hash <hash>", "the hand-off that you read, from `muster show`; refused if there is a newer one")
    .addOption(runIdOption())
    .option("--reason <text>", "the reason, as an option");
}
