import type { Command } from "@commander-js/extra-typings";
import { LIMITS } from "@/lib/model/limits";
import { readText, STDIN } from "../../input/files";
import { atLeast, usageError } from "../../options";
import { writeVerb } from "../../program";
import type { Session } from "../../session";

const COMMENT_ID = "as `muster show` lists it";
const SEEN = "refuse if the comment is no longer at this version";

export function commentVerbs(program: Command, session: Session): void {
  writeVerb(program, "comment-edit", "Edit one's own comment")
    .argument("<id>")
    .argument("<comment-id>", COMMENT_ID, atLeast(1))
    .argument("[text...]", "the new text, or - for standard input")
    .option("--file, --body-file <file>", "read the text from a file, or - for standard input")
    .option("--seen-version <number>", SEEN, atLeast(1))
    .action(async (id, comment_id, words, { bodyFile, seenVersion }) => {
      const text = words.length > 0 ? words.join(" ") : undefined;
      if ((text === undefined) === (bodyFile === undefined)) throw usageError("Give the comment as text or as --file.");
      const card = session.card(id);
      // Before the text is read, since a person may still be typing it.
      const version =
        seenVersion ??
        (await session.call("cards.show", card)).comments.find((one) => one.id === comment_id)?.version ??
        1;
      const body = text && text !== STDIN ? text : await readText(session.io, bodyFile ?? STDIN, LIMITS.noteBytes);
      const comment = await session.write("cards.editComment", { ...card, comment_id, body, version });
      await session.report(comment, () => `Edited comment ${comment_id} on ${id}`);
    });

  writeVerb(program, "comment-rm", "Delete one's own comment")
    .argument("<id>")
    .argument("<comment-id>", COMMENT_ID, atLeast(1))
    .option("--seen-version <number>", SEEN, atLeast(1))
    .action(async (id, comment_id, { seenVersion }) => {
      const comment = await session.write("cards.deleteComment", {
        ...session.card(id),
        comment_id,
        version: seenVersion,
      });
      await session.report(comment, () => `Deleted comment ${comment_id} from ${id}`);
    });
}
