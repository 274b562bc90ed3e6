import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { blobPath } from "@/lib/cards/attachments/blobs";
import { MARKER_VARIABLE } from "@/lib/platform/system/processes";
import { CHECKS, type CheckName, type Evidence, select } from "./checks";

const LAST_WORK = "(SELECT max(seq) FROM Card WHERE assignee = 'agent')";

const change =
  (sql: string) =>
  ({ home }: Evidence): void => {
    const sqlite = new Sqlite(home.database);
    sqlite.exec(`PRAGMA foreign_keys = OFF; ${sql}`);
    sqlite.close();
  };

/** For each check, the harm that it exists to find. */
const HARMS: Record<CheckName, (evidence: Evidence, over: AbortSignal) => unknown> = {
  "every acknowledged write is there, once": change("DELETE FROM Comment WHERE id = (SELECT min(id) FROM Comment)"),
  "every stored file has its bytes": ({ home }) =>
    rmSync(blobPath(home, select(home, "SELECT sha256 FROM Attachment LIMIT 1")[0][0])),
  "a refused write was refused for an outage, and left nothing": ({ ledger }) =>
    ledger.refused.push({
      code: "unavailable",
      message: "",
      mark: ledger.acknowledged[0],
      writer: 0,
      operation: "cards.create",
    }),
  "no card ever had two live workers": ({ notes }) =>
    appendFileSync(join(notes, "trails", readdirSync(join(notes, "trails"))[0]), "0\n"),
  "no card is left running, or short of done": change(
    "UPDATE Run SET releasedAt = NULL WHERE id = (SELECT max(id) FROM Run)",
  ),
  "no worker's process is left": ({ home }, over) => {
    const [[marker]] = select(home, "SELECT marker FROM Run WHERE marker IS NOT NULL LIMIT 1");
    const options = { env: { [MARKER_VARIABLE]: marker }, signal: over };
    const stray = spawn(process.execPath, ["-e", "console.log(); process.stdin.resume()"], options);
    return once(stray.on("error", () => {}).stdout, "data");
  },
  "the events account for every status, and the other invariants hold": change(
    `UPDATE Card SET status = 'archived' WHERE seq = ${LAST_WORK}`,
  ),
  "no outage cost a card an attempt": change(
    "UPDATE Run SET outcome = 'crashed' WHERE id = (SELECT max(id) FROM Run WHERE host IS NULL)",
  ),
  "a worker that nobody killed was left to finish": change(
    "UPDATE Run SET outcome = 'interrupted' WHERE lane = 'patient'",
  ),
  "the database is sound": change("UPDATE Comment SET cardId = 'gone' WHERE id = (SELECT max(id) FROM Comment)"),
};

/** Does each harm in turn, which spoils the evidence, and lists the checks that did not notice theirs. */
export async function blindChecks(evidence: Evidence): Promise<CheckName[]> {
  const blind: CheckName[] = [];
  for (const name of Object.keys(HARMS) as CheckName[]) {
    const before = CHECKS[name](evidence).length;
    const over = new AbortController();
    await HARMS[name](evidence, over.signal);
    if (CHECKS[name](evidence).length <= before) blind.push(name);
    over.abort();
  }
  return blind;
}
