import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { writeAtomically } from "@/lib/platform/system/files";
import { Home } from "@/lib/platform/system/home";
import { identify, isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import { liveServer } from "@/lib/platform/system/server-record";
import { CHECKOUT, Install } from "../support/install";

/** Only turns a hang into a failure. */
const PATIENCE_MS = 180_000;

/**
 * Leaves a child that signs the card's trail ten times a second and never ends by itself, so that two live workers
 * would leave their marks interleaved. It lifts the file-size limit that it may have inherited.
 */
const SIGN = `ulimit -S -f "$(ulimit -H -f)"
  (while echo $MUSTER_RUN_ID >> "$NOTES/trails/$MUSTER_CARD"; do sleep 0.1; done) >/dev/null 2>&1 &`;
const REPORT = `until echo $MUSTER_CARD > result.txt &&
    muster complete --summary "run $MUSTER_RUN_ID" --artifact result.txt; do [ -d "$NOTES" ] || exit; sleep 1; done
  echo "run $MUSTER_RUN_ID" >> "$NOTES/handed-off"`;

const LANES = {
  agent: `${SIGN}\n sleep 1; ${REPORT}`,
  patient: `${SIGN}\n while [ -e "$NOTES/keep-working" ]; do sleep 0.2; done; ${REPORT}`,
};

/** The Muster under test, and what can be seen of it from outside. */
export class Stage {
  readonly install = new Install();
  readonly home = new Home(this.install.home);
  /** Where the workers leave their marks. It is outside the data folder, so it never fills. */
  readonly notes = this.install.makeFolder("notes");
  readonly killedRuns = new Set<number>();
  supervisor: ProcessIdentity | undefined;
  private readonly shiftFile = join(this.notes, "clock-shift");

  constructor(
    private readonly port: number,
    private readonly interrupted: AbortSignal,
  ) {
    this.home.create();
    this.install.makeFolder("notes/trails");
    for (const name of ["handed-off", "keep-working"]) writeFileSync(join(this.notes, name), "");
    this.shiftClock(0);
    this.install.env.CHAOS_SHIFT_FILE = this.shiftFile;
    this.install.env.NODE_OPTIONS = `--require ${JSON.stringify(join(CHECKOUT, "e2e/chaos/shifted-date.cjs"))}`;
  }

  async start(): Promise<void> {
    const { server } = await this.install.start("up", ["--port", String(this.port)]);
    // Until a child has been reaped, its pid cannot be another's.
    const isOurs = server?.exitCode === null && server.signalCode === null;
    this.supervisor = isOurs && server.pid ? identify(server.pid) : undefined;
  }

  async furnish(): Promise<void> {
    // The test's own kills count as failures, and must not trip a breaker.
    const policy = { failure_limit: 100, attempt_cap: 1000, backoff_seconds: 2 };
    await this.install.call("boards.update", { board: "default", policy });
    for (const [name, command] of Object.entries(LANES)) {
      await this.install.call("lanes.add", { name, command, slots: 4, env: { NOTES: this.notes } });
    }
  }

  shiftClock(milliseconds: number): void {
    writeAtomically(this.shiftFile, String(milliseconds));
  }

  /** Reads past Muster. No connection stays open, so that after a crash it is Muster that recovers the file. */
  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    const sqlite = new Sqlite(this.home.database, { readonly: true });
    try {
      return sqlite.prepare(sql).all(...values) as Row[];
    } finally {
      sqlite.close();
    }
  }

  web(): ProcessIdentity | null {
    return liveServer(this.home);
  }

  workers(): ProcessIdentity | undefined {
    return this.rows<ProcessIdentity>("SELECT pid, birth FROM Runner").find(isAlive);
  }

  agents(lane: keyof typeof LANES): (ProcessIdentity & { run: number; card: string })[] {
    return this.rows<ProcessIdentity & { run: number; card: string }>(
      `SELECT id AS run, cardId AS card, workerPid AS pid, workerBirth AS birth FROM Run
        WHERE releasedAt IS NULL AND endedAt IS NULL AND submission IS NULL AND lane = ? ORDER BY id`,
      lane,
    ).filter((agent) => isAlive(agent) && existsSync(join(this.notes, "trails", agent.card)));
  }

  async until<Value>(what: string, probe: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
    const deadline = performance.now() + PATIENCE_MS;
    while (performance.now() < deadline) {
      const value = await probe();
      if (value) return value;
      await this.pause(50);
    }
    throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`);
  }

  pause(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.interrupted });
  }
}

/**
 * Each target is the test's child, or is on record in the test's private data folder, with the moment that it started.
 * That must still match, so a reused pid is never hit. False if the process had already gone.
 */
export function killHard(target: ProcessIdentity): boolean {
  try {
    return isAlive(target) && process.kill(target.pid, "SIGKILL");
  } catch {
    return false;
  }
}
