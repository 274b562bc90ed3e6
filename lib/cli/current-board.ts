import { rmSync } from "node:fs";
import { Refusal } from "@/lib/model/errors";
import { homeFrom } from "@/lib/platform/system/environment";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { insideWorker } from "./identity";
import { type Io, notFromChat } from "./io";

const FILE = "current-board";

export function savedBoard(io: Io): string | undefined {
  if (io.guest) return undefined;
  return readIfPresent(homeFrom(io.env).path(FILE))?.trim() || undefined;
}

export function requireMaySwitch(io: Io): void {
  if (insideWorker(io)) throw new Refusal("forbidden", "A worker stays on its own board, and cannot switch.");
}

export function saveBoard(io: Io, slug: string): void {
  if (io.guest) throw notFromChat("change the current board");
  const home = homeFrom(io.env);
  home.create();
  writeAtomically(home.path(FILE), `${slug}\n`);
}

export function forgetBoard(io: Io, slug: string): void {
  if (savedBoard(io) === slug) rmSync(homeFrom(io.env).path(FILE), { force: true });
}
