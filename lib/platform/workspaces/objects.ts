import { LAUNCH_TRIES } from "@/lib/platform/confinement";
import type { Git } from "./git";

const MOST_TIPS = 200;

/** The newest commits that a repository has names for. Whatever they lead to need not be sent to it. */
export function recentTips(git: Git): Promise<string[]> {
  const newest = [`--count=${MOST_TIPS}`, "--sort=-committerdate", "--format=%(objectname)"];
  return git.lines("for-each-ref", ...newest, "refs/heads", "refs/remotes", "refs/muster");
}

/**
 * Copies commits with all that they lead to, and changes no ref. Each side runs as its own user, which a fetch would
 * not allow.
 */
export async function copyObjects(
  from: Git,
  to: Git,
  tips: string[],
  { strict = false, tries = 1 } = {},
): Promise<void> {
  const present = new Set(await to.having(tips));
  const wanted = tips.filter((tip) => !present.has(tip));
  if (wanted.length === 0) return;
  const [theirs, ours] = await Promise.all([recentTips(to), recentTips(from)]);
  const shared = (await Promise.all([from.having(theirs), to.having(ours)])).flat();
  const packing = ["pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset"];
  const indexing = ["index-pack", "--stdin", ...(strict ? ["--strict"] : [])];
  const [sender, receiver] = [from.start(...packing), to.start(...indexing)];
  sender.child.stdin.end(`${[...wanted, ...shared.map((commit) => `^${commit}`)].join("\n")}\n`);
  sender.child.stdout.pipe(receiver.child.stdin);
  receiver.child.stdout.resume();
  // A sender whose reader has gone would otherwise wait on a full pipe.
  receiver.child.once("close", () => sender.child.stdout.unpipe().resume());
  const [sent, received] = await Promise.all([sender.ended, receiver.ended]);
  if (sent.unlaunched && tries < LAUNCH_TRIES) return copyObjects(from, to, tips, { strict, tries: tries + 1 });
  if (sent.code !== 0) throw from.failure(packing, sent);
  if (received.code !== 0) throw to.failure(indexing, received);
}
