import { type Command, Option } from "@commander-js/extra-typings";
import { clip } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { EFFORTS } from "@/lib/model/statuses";
import { bodyFrom, readText, STDIN } from "../../input/files";
import { readHandoff, withHandoffOptions } from "../../input/handoff";
import { atLeast, integer, nullIfNone, usageError } from "../../options";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";

export function editVerbs(program: Command, session: Session): void {
  withHandoffOptions(guardedVerb(program, "edit", "Edit a card, or amend what a done card handed off"))
    .argument("[id]")
    .option("--title <text>", "a new title")
    .option("--body <text>", "a new body")
    .option("--body-file <file>", "read it from a file, or - for standard input")
    .option("--priority <number>", "a larger one goes first", integer)
    .option("--tenant <name>", "none clears it")
    .option("--review", "a reviewer must approve the result")
    .option("--no-review", "no reviewer need approve it")
    .action(async (id, options) => {
      const { title, priority, review } = options;
      const card = await session.write("cards.edit", {
        ...session.card(id),
        ...(await readHandoff(session, options)),
        title,
        body: await bodyFrom(session.io, options),
        priority,
        tenant: nullIfNone(options.tenant),
        review,
      });
      await session.report(card, () => `Edited ${card.id}`);
    });

  guardedVerb(program, "set-model", "Set or clear the model that a card's worker uses")
    .argument("<id>")
    .argument("[model]", "leave it out, or say none, to clear it")
    .option("--provider <provider>", "the model's provider")
    .addOption(
      new Option("--reasoning-effort <effort>", "how hard it thinks").choices([...EFFORTS, "default"] as const),
    )
    .action(async (id, model, { provider, reasoningEffort }) => {
      const card = await session.write("cards.setModel", {
        ...session.card(id),
        model: nullIfNone(model),
        provider,
        reasoning_effort: reasoningEffort === "default" ? null : reasoningEffort,
      });
      await session.report(card, () => `${card.id} uses ${card.model_override ?? "its lane's model"}`);
    });

  guardedVerb(program, "comment", "Comment on a card")
    .argument("[id]")
    .argument("[text...]", "the comment, or - for standard input")
    .option("--file, --body-file <file>", "read the comment from a file, or - for standard input")
    .option("--author <label>", "a label kept beside the real author")
    .option("--max-len <characters>", "cut a longer comment to this length", atLeast(1))
    .action(async (first, words, { bodyFile, author, maxLen }) => {
      const { id, text } = session.cardAndText(first, words);
      if ((text === undefined) === (bodyFile === undefined)) throw usageError("Give the comment as text or as --file.");
      const whole = text && text !== STDIN ? text : await readText(session.io, bodyFile ?? STDIN, LIMITS.noteBytes);
      const body = clip(whole, maxLen ?? whole.length);
      const comment = await session.write("cards.comment", { ...session.card(id), body, author });
      await session.report(comment, () => `Comment added to ${id}`);
    });
}
