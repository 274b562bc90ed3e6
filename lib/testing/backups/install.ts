import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import { clientFor, siteOf } from "@/lib/api/operations";
import { OWNER } from "@/lib/model/access";
import type { Home } from "@/lib/platform/system/home";
import { createCli } from "@/lib/testing/cli";
import { attach } from "@/lib/testing/staging";

/** An install with a card, its attachment and a script, and no server. */
export async function filledInstall() {
  const cli = await createCli({ server: false });
  const { home } = cli.app;
  const kept = await cli.card({ title: "Kept" });
  const file = await attach(cli.owner, kept.id, "notes.txt", "the notes");
  put(home.path("scripts", "report.sh"), "#!/bin/sh\necho hi\n", 0o750);
  const site = siteOf(cli.env, cli.clock);
  /** Opens a data folder afresh, as a restarted Muster would. */
  const reopen = (folder: Home = home) => {
    const app = site.open(folder);
    onTestFinished(() => app.database.close());
    return { app, owner: clientFor(app, OWNER) };
  };
  return { ...cli, home, site, kept, file, reopen, close: () => cli.app.database.close() };
}

export function put(path: string, content: string | Buffer, mode = 0o600) {
  mkdirSync(dirname(path), { recursive: true });
  try {
    chmodSync(path, 0o600);
  } catch {
    // It is new.
  }
  writeFileSync(path, content);
  chmodSync(path, mode);
}

/** Runs SQL behind the engine's back, with none of SQLite's own guards. */
export function tamper(file: string, sql: string) {
  const sqlite = new Sqlite(file).unsafeMode();
  sqlite.exec(`PRAGMA foreign_keys = OFF; ${sql}`).close();
}

export function select(file: string, sql: string) {
  const sqlite = new Sqlite(file, { readonly: true });
  try {
    return sqlite.prepare(sql).pluck().all();
  } finally {
    sqlite.close();
  }
}
