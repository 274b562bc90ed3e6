import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Input } from "@/lib/api/operations/types";
import { flush, writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

/** A worker's final report on its card, which is kept on disk until the server has it. */
export interface KeptReport {
  /** The idempotency key of every attempt to deliver it. */
  key: string;
  card: string;
  report: Input<"runner.deliver">;
  /** The folder of the report's artifacts, and the user who must own them, in case the report arrives too late. */
  workspace: string;
  closed?: string[];
  uid?: number;
}

/** One file for each run. */
export class KeptReports {
  private readonly folder: string;

  constructor(home: Home) {
    this.folder = home.path("runner", "reports");
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  all(): KeptReport[] {
    const names = readdirSync(this.folder).filter((name) => name.endsWith(".json"));
    return names.map((name) => JSON.parse(readFileSync(join(this.folder, name), "utf8")) as KeptReport);
  }

  keep(kept: KeptReport): void {
    writeAtomically(this.pathOf(kept), JSON.stringify(kept));
    flush(this.folder);
  }

  forget(kept: KeptReport): void {
    rmSync(this.pathOf(kept), { force: true });
  }

  /** Sets aside a report that the server will not take in any form, and returns the file's new path. */
  setAside(kept: KeptReport): string {
    const path = join(this.folder, `${kept.card}-${kept.key}.refused`);
    renameSync(this.pathOf(kept), path);
    return path;
  }

  private pathOf({ report }: KeptReport): string {
    return join(this.folder, `${report.run_id}.json`);
  }
}
