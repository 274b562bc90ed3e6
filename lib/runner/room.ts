// A host that is short of something makes work wait, and nothing that fails meanwhile counts against its card.
import { tmpdir } from "node:os";
import { presentShortage, watchForShortage } from "@/lib/platform/system/shortage";
import type { RunLink } from "./run-link";

const LOOK_AGAIN_MS = 5000;

function shortageFor({ host, assignment }: RunLink): string | null {
  const { home } = host;
  const { card, worktree, landing } = assignment;
  const own = card.workspace_kind === "dir" ? card.workspace_path : home.workspaces;
  const folders = worktree || landing ? [home.stores, home.checkouts] : own ? [own] : [];
  return presentShortage([...folders, host.env.TMPDIR ?? tmpdir()]);
}

/** Returns a function that says what the host has been short of since, or is now. */
export function watchHost(link: RunLink): () => string | null {
  const seen = watchForShortage();
  return () => shortageFor(link) ?? seen();
}

/** Waits while the host is short of something, and for a moment anyway after `cause`. False if the run was stopped. */
export async function untilRoom(link: RunLink, cause: string | null = shortageFor(link)): Promise<boolean> {
  if (cause === null) return true;
  link.host.log.warn({ run: link.ref.run_id, cause }, "a run waits for room");
  await link.output.note(`${cause}. The run waits until that is over, and loses no attempt`);
  do {
    if (!(await link.watch.standBy(LOOK_AGAIN_MS))) return false;
  } while (shortageFor(link) !== null);
  return true;
}

/** Runs a command again whenever it has failed while the host was short of something. Null if the run was stopped. */
export async function withRoom<Result extends { exit_code: number | null }>(
  link: RunLink,
  run: () => Promise<Result | null>,
): Promise<Result | null> {
  for (;;) {
    const shortage = watchHost(link);
    const result = await run();
    const cause = result && result.exit_code !== 0 && shortage();
    if (!cause) return result;
    if (!(await untilRoom(link, cause))) return null;
  }
}
