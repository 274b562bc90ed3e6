import { availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";
import { VERSION } from "@/lib/model/version";
import type { Stage } from "./stage";

const FULL = 2;

/** The hardware and versions, a line each. Throws unless both sides wait for the disk at each commit. */
export async function describeMachine(stage: Stage): Promise<string[]> {
  const [load = 0] = loadavg();
  const hermes = await (await stage.hermes(0)).init();
  const [muster] = await stage.open(await stage.muster(0)).database.write(
    (db) => db.$queryRaw<{ synchronous: bigint; journal_mode: string; sqlite: string }[]>`
      SELECT synchronous, journal_mode, sqlite_version() AS sqlite FROM pragma_synchronous, pragma_journal_mode`,
  );
  for (const [name, side] of Object.entries({ Muster: muster, Hermes: hermes })) {
    if (Number(side?.synchronous) !== FULL || side?.journal_mode !== "wal") {
      throw new Error(
        `${name} writes at synchronous=${side?.synchronous} in ${side?.journal_mode} mode, not FULL in WAL.`,
      );
    }
  }
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, ${type()} ${release()}; load average ${load.toFixed(1)} at the start`,
    `Muster ${VERSION} on Node ${process.versions.node} and SQLite ${muster?.sqlite}`,
    `Hermes Agent ${hermes.hermes} on Python ${hermes.python} and SQLite ${hermes.sqlite}`,
    "Both in WAL mode with synchronous=FULL, as read from their own connections",
  ];
}
