import { z } from "zod";
import { commit } from "@/lib/model/fields";
import { nullIfMissing } from "@/lib/review/github";
import type { Forge, Pull } from "./forge";

const commitFacts = z
  .object({
    sha: commit,
    parents: z.array(z.object({ sha: commit })).nullish(),
    commit: z.object({ message: z.string(), author: z.object({ date: z.string() }).nullish() }),
  })
  .transform(({ sha, parents, commit: { message, author } }) => ({
    sha,
    parents: (parents ?? []).map((parent) => parent.sha),
    /** What a rebase keeps of a commit. */
    likeness: `${Date.parse(author?.date ?? "")} ${message.trim()}`,
  }));
type Commit = z.output<typeof commitFacts>;

/**
 * The target's commit just before a merge, so that the two differ by what the merge brought. Neither forge says how a
 * pull request was merged, so that is read from the history. Null if the history does not tell.
 */
export async function commitBefore(
  forge: Forge,
  pull: Pull,
  { head, tip }: { head: string; tip: string },
  isOtherLanding: (commit: string) => Promise<boolean>,
): Promise<string | null> {
  const brief = forge.isGitea ? "?files=false&verification=false&stat=false" : "";
  const read = async (sha: string | undefined): Promise<Commit | null> =>
    sha ? forge.get(`${forge.isGitea ? "/git" : ""}/commits/${sha}${brief}`, commitFacts).catch(nullIfMissing) : null;
  let oldest = await read(tip);
  if (!oldest) return null;
  const [first = null, second] = oldest.parents;
  if (second === head) return first;

  const own = await forge.list(`/pulls/${pull.number}/commits${brief}`, commitFacts);
  const isOwn = (one: Commit | null): one is Commit => own.some(({ likeness }) => likeness === one?.likeness);
  // A merge of rebased commits, or else another pull request's merge that took this one along.
  if (second) return tip !== head && isOwn(await read(second)) ? first : null;
  // A squash leaves one commit, and a rebase a copy of each. The copies of a parent's commits may have landed earlier.
  for (let count = 1; count < own.length && !(await isOtherLanding(oldest.parents[0] ?? "")); count++) {
    const before = await read(oldest.parents[0]);
    if (!isOwn(before)) break;
    if (before.parents.length > 1) return null;
    oldest = before;
  }
  return oldest.parents[0] ?? null;
}
