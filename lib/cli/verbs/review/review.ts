import { Argument, type Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { firstLine, plural } from "@/lib/model/format";
import { describeLandingState } from "@/lib/model/landing-words";
import { awaitLanding, requireLanded } from "../../await-landing";
import { runIdOption, usageError } from "../../options";
import { guardedVerb, verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { formatApproval, methodOption } from "./landing";

export function reviewVerbs(program: Command, session: Session): void {
  asDecision(guardedVerb(program, "approve", "Approve a card in review"))
    .option("--note <text>", "the same, as an option")
    .option("--merge", "land the approved commit on its target branch, and wait for the outcome")
    .option("--no-merge", "leave it unlanded, even where the repository is set to land")
    .addOption(methodOption())
    .option("--no-wait", "with --merge, return once the work is queued")
    .action(async (first, words, { hash, note, reason, merge, method, wait }) => {
      const { id, text } = session.cardAndText(first, words);
      const waits = merge === true && wait;
      // A run's token dies with its approval, and could not follow the landing. So there the server waits.
      const isRun = waits && (await session.call("me.show", {})).kind === "run";
      const approval = { ...session.guardedCard(id), hash, note: text ?? note ?? reason, merge, method, wait: isRun };
      let card = await session.write("cards.approve", approval);
      if (waits) card = isRun ? requireLanded(card, false) : await awaitLanding(session, card);
      await session.report(card, formatApproval);
    });

  asDecision(guardedVerb(program, "request-changes", "Send a card in review back to whoever did the work"))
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

  asDecision(guardedVerb(program, "reject", "Reject a card in review. It is cancelled, and its children wait")).action(
    async (first, words, { hash, reason }) => {
      const { id, text } = session.cardAndText(first, words);
      const card = await session.write("cards.reject", { ...session.guardedCard(id), hash, reason: text ?? reason });
      await session.report(card, () => `Rejected ${id}`);
    },
  );

  verb(program, "reviews", "List the cards in review, those that hold up the most work first").action(async () => {
    const queue = await session.call("review.queue", { board: session.namedBoard });
    const lines = queue.items.map(({ id, hash, holds_up, may_hold_up_more, risks, title, destination, landing }) => {
      const lands = destination && describeLandingState(landing?.state ?? "unlanded", destination.branch);
      const facts = [
        `Holds up ${plural(holds_up, "card")}${may_hold_up_more ? " or more" : ""}`,
        risks.join(". ") || "Low-risk",
        lands && `Its work ${lands}`,
      ];
      return `${id}:${hash}\n  ${firstLine(title)}\n  ${facts.filter(Boolean).join(". ")}.`;
    });
    await session.report(queue, () => lines.join("\n") || "Nothing waits for review.");
  });

  writeVerb(program, "decide", "Approve or reject several low-risk cards: all of them, or none")
    .addArgument(new Argument("<decision>", "for all of them").choices(["approve", "reject"] as const))
    .argument("<id:hash...>", "as `muster reviews` prints them")
    .option("--note <text>", "kept as a comment on each")
    .option("--merge", "queue the approved commits to land")
    .option("--no-merge", "leave them unlanded, even where the repository is set to land")
    .action(async (decision, pairs, { note, merge }) => {
      const result = await session.write("review.decide", { decision, items: pairs.map(parseItem), note, merge });
      await session.report(result, ({ cards }) =>
        cards.map((card) => (decision === "approve" ? formatApproval(card) : `Rejected ${card.id}`)),
      );
    });

  guardedVerb(program, "reopen-review", "Take cards out of review, undecided, and queue them again")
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
