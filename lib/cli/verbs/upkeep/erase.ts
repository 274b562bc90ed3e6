import type { Command } from "@commander-js/extra-typings";
import { erasureSections } from "@/lib/model/erase";
import { Refusal } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { ErasureView } from "@/lib/model/views/erase";
import { answersYes } from "../../ask";
import { readText, STDIN } from "../../input/files";
import { atLeast, usageError } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";

export function eraseVerb(program: Command, session: Session): void {
  // The text is never an argument, which the shell's history and the list of processes would keep.
  verb(program, "erase", "Show where a text or a file occurs, and erase it from everything that Muster stores")
    .option("--text-file <file>", "a file that holds the text, or - for standard input")
    .option("--attachment <attachment-id>", "as `muster attachments` lists it", atLeast(1))
    .option("-y, --yes", "erase it without asking")
    .action(async ({ textFile, attachment, yes }) => {
      if ((textFile === undefined) === (attachment === undefined))
        throw usageError("Give either --text-file or --attachment.");
      const text = textFile === undefined ? undefined : await readText(session.io, textFile, LIMITS.noteBytes);
      const target = { text, attachment_id: attachment };
      if (!yes) {
        const preview = await session.call("erase.preview", target);
        if (textFile === STDIN || session.io.stdin().isTTY !== true) {
          await session.report(preview, format);
          return session.warn("Nothing was erased. To erase it, run this again with --yes.");
        }
        session.print.note(format(preview).join("\n"));
        if (!(await answersYes(session, "Erase it? This cannot be undone."))) {
          throw new Refusal("conflict", "It was not confirmed, so nothing was erased.");
        }
      }
      await session.report(await session.call("erase.run", target), format);
    });
}

function format(view: ErasureView): string[] {
  return erasureSections(view).flatMap(({ heading, lines }) => [`${heading}:`, ...lines.map((line) => `  ${line}`)]);
}
