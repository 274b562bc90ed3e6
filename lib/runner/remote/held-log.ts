import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Input } from "@/lib/api/operations/types";
import { namesIn } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

type RunRef = Input<"runner.release">;

const NAME = /^(\w+)\.(\d+)\.log$/;

/** A copy on disk of a run's output that the server could not be sent, so that it outlasts the runner. */
export class HeldLog {
  private readonly path: string;

  constructor(
    home: Home,
    readonly ref: RunRef,
  ) {
    this.path = join(folderOf(home), `${ref.runner_id}.${ref.run_id}.log`);
  }

  /** Those that earlier runners have left. */
  static all(home: Home): HeldLog[] {
    return namesIn(folderOf(home)).flatMap((name) => {
      const [, runner_id, run] = NAME.exec(name) ?? [];
      return runner_id ? new HeldLog(home, { runner_id, run_id: Number(run) }) : [];
    });
  }

  add(text: string): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      appendFileSync(this.path, text, { mode: 0o600 });
    } catch {
      // The text is in memory too, and a full disk must not keep that from being sent.
    }
  }

  read(): string {
    return readFileSync(this.path, "utf8");
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}

function folderOf(home: Home): string {
  return home.path("runner", "output");
}
