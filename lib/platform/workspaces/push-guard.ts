// A worker may push to the usual remote, but only a landing is to move the target there.
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "./checkout";
import { RepositoryProblem } from "./git";

const HOOK = `#!/bin/sh
updates=$(cat)
target=$(git config muster.target)
if printf '%s\\n' "$updates" | cut -d ' ' -f 3 | grep -qxF "refs/heads/$target"; then
  echo "Muster puts your work on $target once it is approved. Push another branch, or just hand off." >&2
  exit 1
fi
own="$(dirname "$0")/../own-hooks/pre-push"
[ ! -x "$own" ] || printf '%s' "\${updates:+$updates
}" | "$own" "$@"
`;

/** The repository's own hook runs after it, beside copies of the files that it may read. */
export function installPushGuard(gitDir: string): void {
  const hook = join(gitDir, "hooks", "pre-push");
  if (existsSync(hook)) cpSync(join(gitDir, "hooks"), join(gitDir, "own-hooks"), { recursive: true });
  writeFileSync(hook, HOOK, { mode: 0o755 });
}

/** A hook can be skipped or replaced. Work that is on the target already has no diff, so a person is told, once. */
export async function requireTargetUnpushed(checkout: Checkout, target: string): Promise<void> {
  const { git } = checkout;
  const pushes: string[] = [];
  for (const remote of await git.lines("remote")) {
    const log = await git.answer("reflog", "show", "--format=%H %gs", `refs/remotes/${remote}/${target}`, "--");
    pushes.push(...(log?.match(/^\w+(?= update by push)/gm) ?? []));
  }
  const [commit] = pushes.filter((one) => !checkout.receipt.pushed?.includes(one));
  if (commit === undefined) return;
  checkout.note({ pushed: pushes });
  throw new RepositoryProblem(
    `The worker has itself pushed ${commit.slice(0, 12)} to ${target}, past the gates and the review. Look at that commit, and revert it if it should not stay. Then unblock the card.`,
  );
}
