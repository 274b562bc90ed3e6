import { createWriteStream } from "node:fs";
import { basename, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "@commander-js/extra-typings";
import { formatBytes } from "@/lib/model/format";
import type { AttachmentView } from "@/lib/model/views/history";
import { bytesOf, requireAttachable, STDIN } from "../../input/files";
import { atLeast, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";

export function attachmentVerbs(program: Command, session: Session): void {
  writeVerb(program, "attach", "Attach a file to a card")
    .argument("[id]")
    .argument("[path]", "a file, or - for standard input")
    .option("--name <filename>", "the name to store it under")
    .option("--content-type <type>", "guessed from the name unless given")
    .option("--author <label>", "a label kept beside the real author")
    .option("--url <url>", "have the server fetch the file, in place of a path")
    .action(async (first, second, { name, contentType, author, url }) => {
      if (url !== undefined) {
        if (second !== undefined) throw usageError("Give a path or --url, not both.");
        const input = { ...session.card(first), url, filename: name, content_type: contentType, author };
        return session.report(await session.write("attachments.addUrl", input), formatAdded);
      }
      const [id, path] = second === undefined && session.ownCard ? [undefined, first] : [first, second];
      if (path === undefined) throw usageError("Name a card and the file to attach to it.");
      if (path === STDIN && name === undefined) throw usageError("Standard input needs a --name.");
      requireAttachable(session.io, path);
      const input = { ...session.card(id), filename: name ?? basename(path), content_type: contentType, author };
      const added = await session.write("attachments.add", input, bytesOf(session.io, path));
      await session.report(added, formatAdded);
    });

  verb(program, "attachments", "List a card's attachments")
    .argument("[id]")
    .action(async (id) => {
      const attachments = await session.call("attachments.list", session.card(id));
      await session.report(attachments, () =>
        attachments.length > 0 ? attachments.map(formatAttachment) : "No attachments.",
      );
    });

  verb(program, "attachment", "Download an attachment")
    .argument("<attachment-id>", "as `muster attachments` lists it", atLeast(1))
    .requiredOption("-o, --out <file>", "where to save it, or - for standard output")
    .action(async (id, { out }) => {
      const { client } = await session.connection();
      const input = { attachment_id: id, board: session.namedBoard };
      const { content, filename, contentType, size } = await client.download("attachments.download", input);
      if (out === "-") {
        for await (const chunk of content) await session.print.raw(chunk);
        return;
      }
      const path = resolve(session.io.cwd(), out);
      await pipeline(content, createWriteStream(path));
      await session.report(
        { id, filename, content_type: contentType, size, path },
        () => `Saved ${filename} as ${path}`,
      );
    });

  writeVerb(program, "attach-rm", "Take an attachment off its card")
    .argument("<attachment-id>", "as `muster attachments` lists it", atLeast(1))
    .action(async (id) => {
      const removed = await session.write("attachments.remove", { attachment_id: id, board: session.namedBoard });
      await session.report(removed, () => `Removed attachment ${id} (${removed.filename}) from ${removed.task_id}`);
    });
}

function formatAdded({ filename, task_id, id, size }: AttachmentView): string {
  return `Attached ${filename} to ${task_id} (attachment ${id}, ${size} bytes)`;
}

export function formatAttachment({ id, filename, size, content_type, uploaded_by, artifact }: AttachmentView): string {
  return `[${id}] ${filename}  (${formatBytes(size)}, ${content_type}, ${artifact ? "handed off " : ""}by ${uploaded_by})`;
}
