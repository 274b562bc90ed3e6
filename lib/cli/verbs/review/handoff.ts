import type { Command } from "@commander-js/extra-typings";
import type { Input, Output } from "@/lib/api/operations/types";
import { awaitChecks } from "../../await-checks";
import { insideWorker } from "../../identity";
import { declareArtifacts } from "../../input/artifacts";
import { type HandoffOptions, type HandoffText, readHandoff, withHandoffOptions } from "../../input/handoff";
import { list, noWaitOption, repeated, runIdOption, usageError } from "../../options";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";
import { formatApproval, formatUnlanded } from "./landing";

type HandInOptions = HandoffOptions & { artifact?: string[]; createdCards?: string[]; force?: true; wait: boolean };

export function handoffVerbs(program: Command, session: Session): void {
  withHandInOptions(
    guardedVerb(program, "complete", "Hand off cards as finished. On a card in review, this approves it"),
  )
    .argument("[ids...]")
    .action(async (ids, options) => {
      const { summary, summaryFile, metadata, metadataFile, artifact } = options;
      if (ids.length > 1 && [summary, summaryFile, metadata, metadataFile, artifact].some(Boolean)) {
        throw usageError("A summary, metadata and artifacts belong to one card. Complete the cards one at a time.");
      }
      const text = await readHandoff(session, options);
      await session.eachCard(
        ids,
        async (id) =>
          awaitChecks(
            session,
            await session.write("cards.complete", await handIn(session, id, text, options)),
            options,
          ),
        (card) => formatHandoff(session, card),
      );
    });

  withHandInOptions(guardedVerb(program, "request-review", "Hand off a card to a reviewer"))
    .argument("[id]")
    .option("--reviewer <name>", "a person, or a lane with the reviewer role")
    .action(async (id, options) => {
      const input = await handIn(session, id, await readHandoff(session, options), options);
      const card = await session.write("cards.requestReview", { ...input, reviewer: options.reviewer });
      await session.report(await awaitChecks(session, card, options), (latest) => formatHandoff(session, latest));
    });
}

function withHandInOptions(command: Command): Command<[], HandInOptions> {
  return withHandoffOptions(command)
    .option("--artifact <path>", "a file to keep with the hand-off; repeatable", repeated)
    .option("--created-cards <ids>", "cards made on the way, which are verified", list)
    .option("--force", "stop someone else's run first; it skips no hold, dependency or check")
    .addOption(noWaitOption())
    .addOption(runIdOption());
}

async function handIn(
  session: Session,
  id: string | undefined,
  text: HandoffText,
  { artifact = [], createdCards, force }: HandInOptions,
): Promise<Input<"cards.complete">> {
  const ref = session.guardedCard(id);
  const declared = await declareArtifacts(session, ref, { artifacts: artifact, metadata: text.metadata });
  return { ...ref, ...text, ...declared, created_cards: createdCards, force };
}

export function formatHandoff({ io }: Session, card: Output<"cards.complete">): string {
  const { id, handoff, status, landing } = card;
  if (handoff === "submitted") {
    return insideWorker(io)
      ? `Submitted ${id}. The hand-off is checked once this worker has stopped.`
      : `Submitted ${id}. \`muster checks ${id}\` shows how its checks end.`;
  }
  if (landing === "queued") return formatApproval(card);
  if (landing === "unlanded") return `Completed ${id}\n${formatUnlanded(card)}`;
  return status === "review" ? `Handed off ${id} for review` : `Completed ${id}`;
}
