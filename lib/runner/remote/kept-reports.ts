import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Input } from "@/lib/api/operations/types";
import { flush, writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

/** A worker's last word on its card, until the server has it. */
export interface KeptReport {
  /** The idempotency key of every attempt to deliver it. */
  key: string;
  card: string;
  report: Input<"runner.deliver">;
  /** Where its artifacts are, and whose they must be, in case it comes too late. */
  workspace: string;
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

  /** For one that the server will not take in any form. Returns where it now is. */
  setAside(kept: KeptReport): string {
    const path = join(this.folder, `${kept.card}-${kept.key}.refused`);
    renameSync(this.pathOf(kept), path);
    return path;
  }

  private pathOf({ report }: KeptReport): string {
    return join(this.folder, `${report.run_id}.json`);
  }
}
