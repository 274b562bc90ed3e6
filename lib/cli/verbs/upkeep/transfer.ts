import { createWriteStream, renameSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { formatBytes, plural } from "@/lib/model/format";
import type { ImportResult, PortResult } from "@/lib/model/views/transfer";
import { randomHex } from "@/lib/platform/system/random";
import { requireMaySwitch, saveBoard } from "../../current-board";
import { bytesOf, STDIN, statFile } from "../../input/files";
import { atLeast } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";

export function portVerb(program: Command, session: Session): void {
  writeVerb(program, "port", "Copy cards to another board, with their origin recorded")
    .argument("<ids...>")
    .requiredOption("--to <board>", "the board that gets the copies")
    .action(async (ids, { to }) => {
      const result = await session.write("cards.port", { ids, to, board: session.namedBoard });
      await session.report(result, formatPort);
      if (!session.options.json) session.warn(...result.warnings);
    });
}

/** Under `boards`. */
export function archiveVerbs(boards: Command, session: Session): void {
  verb(boards, "export", "Save a board as one archive, without its secrets")
    .argument("[slug]", "the current board if omitted")
    .option("-o, --output <file>", "SLUG.tar.gz if omitted, or - for standard output")
    .option("--no-attachments", "leave out the bytes of attachments and diffs")
    .option("--no-logs", "leave out the logs of runs")
    .option("--include-logs", "accepted; logs are included unless left out")
    .action(async (slug, { output, attachments, logs }) => {
      const board = slug ?? session.board;
      const { client } = await session.connection();
      const { content, filename } = await client.download("boards.export", { board, attachments, logs });
      if (output === "-") {
        for await (const chunk of content) await session.print.raw(chunk);
        return;
      }
      const path = resolve(session.io.cwd(), output ?? filename.replace(/[/\\]/g, "_"));
      const size = await save(content, path);
      await session.report({ board, path, size }, () => `Exported "${board}" to ${path} (${formatBytes(size)})`);
    });

  writeVerb(boards, "import", "Make a new, paused board from an archive")
    .argument("<file>", "what `boards export` saved, or - for standard input")
    .option("--as <slug>", "the new board's slug; the one in the archive if omitted")
    .option("--switch", "make it the current board")
    .option("--max-unpacked <gib>", "trust a highly compressed archive up to this size", atLeast(1))
    .action(async (file, options) => {
      if (options.switch) requireMaySwitch(session.io);
      if (file !== STDIN) statFile(session.io, file);
      const input = { as: options.as, max_unpacked_gib: options.maxUnpacked };
      const result = await session.write("boards.import", input, bytesOf(session.io, file));
      if (options.switch) saveBoard(session.io, result.board.slug);
      await session.report(result, formatImport);
    });
}

/** A download that breaks off leaves no file that looks like an archive, and spoils no earlier one. */
async function save(content: AsyncIterable<Uint8Array>, path: string): Promise<number> {
  const isFolder = (place: string): boolean => statSync(place, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (isFolder(path)) throw new Refusal("invalid", `${path} is a folder. Name the file to write.`);
  if (!isFolder(dirname(path))) throw new Refusal("not_found", `There is no folder ${dirname(path)}.`);
  const draft = `${path}.${randomHex(6)}.draft`;
  try {
    await pipeline(content, createWriteStream(draft, { mode: 0o600, flush: true }));
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  return statSync(path).size;
}

function formatPort({ board, cards }: PortResult): string[] {
  return cards.map(({ source, id, status, created }) =>
    created ? `Copied ${source} to "${board}" as ${id} (${status})` : `${source} is already on "${board}", as ${id}`,
  );
}

function formatImport({ board, counts, files, logs, warnings }: ImportResult): string[] {
  const rows = ["Card", "Comment", "Run", "Event"].map((table) => plural(counts[table] ?? 0, table.toLowerCase()));
  return [
    `Imported "${board.slug}": ${[...rows, plural(files, "file"), plural(logs, "log")].join(", ")}.`,
    ...warnings.map((warning) => `- ${warning}`),
    `The board is paused. \`muster resume --board ${board.slug}\` lets its cards start.`,
  ];
}
