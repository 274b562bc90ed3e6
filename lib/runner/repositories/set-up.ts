import type { GateResult } from "@/lib/model/checks";
import { clip } from "@/lib/model/format";
import { type Checkout, fileStates, isClean } from "@/lib/platform/workspaces";
import { runCommand } from "../gates";
import type { RunLink } from "../run-link";
import type { Setting } from "../workplace";

const SET_UP_SECONDS = 1800;
const OUTPUT_CHARACTERS = 3000;

/**
 * Runs the repository's set-up command in a checkout, unless it has run there. Nothing that it writes counts as the
 * card's work. Returns what went wrong, or "stopped" if the run was.
 */
export async function setUp(
  link: RunLink,
  checkout: Checkout,
  setting: Setting,
): Promise<{ problem: string } | "stopped" | null> {
  const command = checkout.store.brief.setup;
  const earlier = checkout.receipt.setUp;
  if (command === null || (earlier?.command === command && earlier.state === "done")) return null;
  const before = await fileStates(checkout.git);
  // A set-up that was killed has left its own changes, and no worker has run since.
  const { wasClean, ignored } = earlier?.state === "begun" ? earlier : { ...before, wasClean: isClean(before) };
  checkout.note({ setUp: { command, state: "begun", wasClean, ignored } });
  const result = await runCommand(
    link,
    setting,
    { name: null, command, timeout_seconds: SET_UP_SECONDS, files: [] },
    "Set-up",
  );
  if (!result) return "stopped";
  await checkout.disown({ untracked: wasClean ? [] : before.untracked, ignored }, wasClean);
  checkout.note({ setUp: { command, state: result.exit_code === 0 ? "done" : "failed", wasClean, ignored } });
  return result.exit_code === 0 ? null : { problem: describe(result) };
}

function describe({ command, exit_code: code, timed_out: timedOut, output }: GateResult): string {
  const ending = timedOut
    ? `took over ${SET_UP_SECONDS} s`
    : code === null
      ? "did not run to its end"
      : `exited with code ${code}`;
  const quoted = clip(output.trim(), OUTPUT_CHARACTERS, { head: 0 }).replace(/^/gm, "> ");
  return `The repository's set-up command ${ending}: ${command}${output.trim() ? `\n${quoted}` : ""}`;
}
