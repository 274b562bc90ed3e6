import Sqlite from "better-sqlite3";
import type { Disk } from "./disk";
import { killHard, type Stage } from "./stage";
import { WRITERS, type Writers } from "./writers";

const HOUR_MS = 3_600_000;
/** More than a run's default time limit. */
const JUMP_MS = 6 * HOUR_MS;

export async function fillDisk(stage: Stage, writers: Writers, disk: Disk, seconds: number): Promise<void> {
  const from = writers.ledger.refused.length;
  try {
    // Muster frees a little now and then, and the write-ahead log has room of its own to use up.
    await stage.until("the full disk to stop every writer", () => {
      disk.fill();
      const refused = writers.ledger.refused.slice(from).filter(({ operation }) => operation === "cards.create");
      return new Set(refused.map(({ writer }) => writer)).size === WRITERS;
    });
    await requireReadable(stage, "the disk was full");
    await stage.pause(seconds * 1000);
  } finally {
    disk.free();
  }
  await writers.progress(5 * WRITERS);
  requireTold(writers, from, disk.complaint);
}

export async function holdLock(stage: Stage, writers: Writers, seconds: number): Promise<void> {
  const from = writers.ledger.refused.length;
  const sqlite = new Sqlite(stage.home.database, { timeout: 0 });
  try {
    await stage.until("the write lock", () => tryLock(sqlite));
    await stage.pause(seconds * 1000);
    await requireReadable(stage, "the lock was held");
  } finally {
    sqlite.close();
  }
  await writers.progress(5 * WRITERS);
  requireTold(writers, from, /has held the database's write lock/);
}

/** The jump back comes while a card is waiting to be tried again, at a time that then lies far ahead. */
export async function jumpClock(stage: Stage, writers: Writers): Promise<void> {
  await jumpTo(stage, writers, JUMP_MS);
  await stage.until("a killed agent's card to wait for its retry", () => {
    if (stage.rows("SELECT id FROM Card WHERE notBefore > ?", Date.now() + JUMP_MS + 500).length > 0) return true;
    const [agent] = stage.agents("agent");
    if (agent && killHard(agent)) stage.killedRuns.add(agent.run);
    return false;
  });
  await jumpTo(stage, writers, -JUMP_MS);
}

async function jumpTo(stage: Stage, writers: Writers, shiftMs: number): Promise<void> {
  stage.shiftClock(shiftMs);
  // The web server writes the first, and the workers process the second.
  for (const kind of ["commented", "claimed"]) {
    const shifted = "SELECT id FROM Event WHERE kind = ? AND createdAt BETWEEN ? AND ? LIMIT 1";
    await stage.until(`a card to be ${kind} at the new time`, () => {
      const now = Date.now() + shiftMs;
      return stage.rows(shifted, kind, now - HOUR_MS, now + HOUR_MS).length > 0;
    });
  }
  await writers.progress(5 * WRITERS);
}

function tryLock(sqlite: Sqlite.Database): boolean {
  for (let attempt = 0; attempt < 1000 && !sqlite.inTransaction; attempt++) {
    try {
      sqlite.exec("BEGIN IMMEDIATE");
    } catch {
      // Muster has it.
    }
  }
  return sqlite.inTransaction;
}

async function requireReadable(stage: Stage, when: string): Promise<void> {
  const { status, body } = await stage.install.rest("GET", "/boards/default/stats");
  if (status !== 200) throw new Error(`While ${when}, a read was answered with ${status}: ${JSON.stringify(body)}`);
}

function requireTold(writers: Writers, from: number, complaint: RegExp): void {
  const wrong = writers.ledger.refused.slice(from).find(({ message }) => !complaint.test(message));
  if (wrong) throw new Error(`A writer should have been told ${complaint}, but was told: ${wrong.message}`);
}
