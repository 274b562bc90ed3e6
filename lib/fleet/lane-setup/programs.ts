import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@/lib/platform/system/environment";

const VERSION_TIMEOUT_MS = 10_000;

/** Runs `--version` in an empty home, so that the program sees no credentials and leaves nothing behind. */
export async function readVersion(program: string, { PATH }: Environment): Promise<string | null> {
  const home = mkdtempSync(join(tmpdir(), "muster-version-"));
  const env: Environment = { PATH, HOME: home, OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" };
  const options = { cwd: home, env: env as NodeJS.ProcessEnv, timeout: VERSION_TIMEOUT_MS };
  try {
    return await new Promise((resolve) => {
      execFile(program, ["--version"], { ...options, killSignal: "SIGKILL" }, (error, stdout) =>
        resolve(error ? null : (/\d+\.\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? null)),
      ).stdin?.end();
    });
  } catch {
    // Some failures to start, such as a file for another processor, are thrown instead of reported.
    return null;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
