import * as fs from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "@/e2e/support/install";
import { MIGRATIONS } from "@/lib/platform/db/generated/migrations";
import { migrate } from "@/lib/platform/db/migrate";
import { TRIGGERS } from "@/lib/platform/db/triggers";
import { sha256 } from "@/lib/platform/system/random";
import { hashOf, readStamp, writeStamp } from "@/scripts/lib/freshness.mjs";
import { generateHermesBoard } from "./boards/hermes";
import { generateMusterBoard } from "./boards/muster";
import { cards, progress } from "./report";

const CACHE = join(CHECKOUT, ".cache/bench/boards");
const PLAN = ["bench/boards/plan.ts", "bench/boards/prose.ts"];

const SYSTEMS = {
  Muster: { provide: provideMusterBoard, database: "muster.db" },
  Hermes: { provide: provideHermesBoard, database: "kanban.db" },
};

/** Puts a copy of the board into a data folder. It is generated first, unless that was done from the same sources. */
export async function copyBoard(system: keyof typeof SYSTEMS, size: number, home: string): Promise<void> {
  const { provide, database } = SYSTEMS[system];
  const folder = join(CACHE, `${system}-${size}`);
  await provide(folder, size);
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  fs.copyFileSync(join(folder, database), join(home, database), fs.constants.COPYFILE_FICLONE);
  // Otherwise the first commits that are measured would wait for the copy to reach the disk.
  const copy = fs.openSync(join(home, database), "r+");
  fs.fsyncSync(copy);
  fs.closeSync(copy);
}

async function provideHermesBoard(folder: string, size: number): Promise<void> {
  const sources = hashOf(CHECKOUT, [...PLAN, "bench/boards/hermes.ts", "interop/peers.json"]);
  if (readStamp(join(folder, "stamp")) === sources) return;
  progress(`Generating ${cards(size)} for Hermes`);
  fs.rmSync(folder, { recursive: true, force: true });
  await generateHermesBoard(folder, size);
  writeStamp(join(folder, "stamp"), sources);
}

/** A board that only lacks the latest migrations is upgraded, which is far quicker than making it again. */
async function provideMusterBoard(folder: string, size: number): Promise<void> {
  const sources = hashOf(CHECKOUT, [...PLAN, "bench/boards/muster.ts", "lib/cards/search/words.ts"]);
  const history = [sources, ...MIGRATIONS.map(({ sql }) => sha256(sql))];
  const state = [...history, sha256(JSON.stringify(TRIGGERS))].join("\n");
  const stamp = readStamp(join(folder, "stamp"));
  if (stamp === state) return;
  const applied = stamp?.split("\n").slice(0, -1);
  if (applied && applied.length < history.length && applied.every((step, index) => step === history[index])) {
    progress(`Upgrading ${cards(size)} for Muster`);
    migrate(join(folder, "muster.db"), MIGRATIONS);
  } else {
    progress(`Generating ${cards(size)} for Muster`);
    fs.rmSync(folder, { recursive: true, force: true });
    await generateMusterBoard(folder, size);
  }
  writeStamp(join(folder, "stamp"), state);
}
