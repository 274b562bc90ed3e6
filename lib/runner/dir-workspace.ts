import { relative, resolve } from "node:path";
import { CannotConfine, realPathOf } from "@/lib/platform/confinement";
import { isWithin } from "@/lib/platform/system/paths";
import type { RunLink } from "./run-link";

/** Refuses a `dir` workspace that, as the disk is now, would give a confined worker more than its card names. */
export function requireFitFolder({ host, assignment }: RunLink): void {
  const { workspace_kind: kind, workspace_path: named } = assignment.card;
  const { confine, writable } = assignment.lane.config;
  if (kind !== "dir" || !named || confine === "none") return;
  const path = resolve(named);
  if (host.confiner.bounds.isHidden(path))
    throw new CannotConfine(`${path} is in one of Muster's own folders, which are closed to workers.`);
  if (confine !== "strict") return;

  // Any worker whose folder holds this path may have put a link in it, and a worker can name it for a child card. Links
  // at the top of the disk, and on the way to the home, are the machine's own layout.
  const { HOME: home = "/" } = host.env;
  const real = realPathOf(path);
  const trusted = isWithin(home, path) ? home : (/^\/[^/]*/.exec(path)?.[0] ?? "/");
  if (real === resolve(realPathOf(trusted), relative(trusted, path))) return;
  if (writable.some((open) => isWithin(realPathOf(open.replace(/^~(?=\/|$)/, home)), real))) return;
  throw new CannotConfine(
    `${path} leads to ${real} through a link, which a worker may have made. A strict lane follows it only if it may write there anyway. Name the real folder, or add that to the lane's --writable.`,
  );
}
