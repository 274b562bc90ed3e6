import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import { Latch } from "@/lib/platform/system/latch";
import type { SyncResult } from "@/lib/upkeep/obsidian/files";
import { follow } from "../../follow";
import { requireExistingBoard } from "../../identity";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";

const RETRY_SECONDS = 60;

export function vaultVerbs(program: Command, session: Session): void {
  const vault = verb(program, "vault", "Keep a copy of a board in an Obsidian vault");

  verb(vault, "sync", "Write the board as a verified Obsidian Kanban file")
    .requiredOption("--out <file>", "the file to replace, such as Board.md or Board.kanban")
    .option("--archived", "add a list of the archived cards")
    .option("--notes [folder]", 'also write one note for each card (default: "NAME cards", beside the file)')
    .option("--commit", "commit what was written, and nothing else, to the vault's git repository")
    .option("--push", "commit, and push")
    .option("--watch", "keep running, and sync again whenever the board changes")
    .option("--settle <seconds>", "with --watch, gather changes for this long", atLeast(0), 2)
    .action(async ({ out, archived, notes, commit, push, watch, settle }) => {
      const { syncVault } = await import("@/lib/upkeep/obsidian/files");
      const { io, board } = session;
      requireExistingBoard(io);
      // A blueprint's slot reaches here quoted, so no shell has expanded it.
      const absolute = (path: string): string => resolve(io.cwd(), path.replace(/^~(?=\/)/, io.env.HOME ?? homedir()));
      const where = { out: absolute(out), notes: typeof notes === "string" ? absolute(notes) : notes };
      const sync = async (): Promise<SyncResult> => {
        const snapshot = await session.call("vault.snapshot", { board, archived, notes: notes !== undefined });
        return syncVault(snapshot, { ...where, commit, push, env: io.env, clock: io.clock });
      };
      await (watch ? syncOnChange(session, sync, settle) : session.report(await sync(), formatSync));
    });
}

/** With --json, one object a line. A failure after the first sync is reported, and tried again. */
async function syncOnChange(session: Session, sync: () => Promise<SyncResult>, settleSeconds: number): Promise<void> {
  const { board } = session;
  let cursor: number | undefined;
  await follow(session, { intervalSeconds: RETRY_SECONDS }, async () => {
    const first = cursor === undefined;
    if (!first) {
      const page = await session.call("events.list", { board, cursor });
      if (page.events.length === 0) return false;
      if (settleSeconds > 0) await new Latch(session.io.clock).wait(settleSeconds * 1000);
    }
    const now = await session.call("events.list", { board });
    try {
      const result = await sync();
      cursor = now.cursor;
      if (!first && formatSync(result).length === 1 && !result.changed) return false;
      if (session.options.json) await session.print.raw(`${JSON.stringify(result)}\n`);
      else await session.print.lines(formatSync(result));
    } catch (error) {
      if (first || isRefusal(error, "unavailable") || isRefusal(error, "unauthenticated")) throw error;
      session.warn(messageOf(error));
    }
    return false;
  });
}

function formatSync({ path, changed, sha256, cards, notes, kept, commit, pushed }: SyncResult): string[] {
  return [
    `${changed ? "Wrote" : "Unchanged:"} ${path}, ${plural(cards, "card")} verified, sha256 ${sha256}`,
    notes && notes.written + notes.removed > 0
      ? `${plural(notes.written, "note")} written and ${notes.removed} removed in ${notes.folder}`
      : [],
    kept.map((copy) => `Muster had not written the file that it replaced, and kept it as ${copy}`),
    commit ? `Committed ${commit.slice(0, 12)}` : [],
    pushed ? "Pushed" : [],
  ].flat();
}
