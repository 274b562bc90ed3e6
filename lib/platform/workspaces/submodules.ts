import { existsSync, lstatSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { namesIn } from "@/lib/platform/system/files";
import { isWithin } from "@/lib/platform/system/paths";
import type { Git } from "./git";

export interface Gitlink {
  path: string;
  commit: string;
}

/** The submodules, and nested repositories that were added by mistake, as the index has them. */
export async function gitlinksIn(git: Git): Promise<Gitlink[]> {
  const entries = (await git.run("ls-files", "--stage", "-z")).matchAll(/(?:^|\0)160000 (\w+) \d\t([^\0]+)/g);
  return [...entries].map(([, commit = "", path = ""]) => ({ path, commit }));
}

/** The name of each submodule that `.gitmodules` declares, by its path. */
export async function declaredIn(git: Git): Promise<Map<string, string>> {
  if (!existsSync(join(git.cwd, ".gitmodules"))) return new Map();
  const listed =
    (await git.answer("config", "--file=.gitmodules", "-z", "--get-regexp", "^submodule\\..*\\.path$")) ?? "";
  return new Map(
    [...listed.matchAll(/submodule\.([^\0\n]*)\.path\n([^\0]*)\0/g)].map(([, name = "", path = ""]) => [path, name]),
  );
}

/**
 * Fills each submodule, from the person's copy under `theirGitDir` if that has the commit, and else from its own remote.
 * Returns what could not be filled, and why.
 */
export async function fillSubmodules(git: Git, theirGitDir: string | null): Promise<string[]> {
  const problems: string[] = [];
  for (const [path, name] of await declaredIn(git)) {
    const inner = git.at(join(git.cwd, path));
    const theirs = theirGitDir && join(theirGitDir, "modules", name);
    const update = ["-c", "protocol.file.allow=always", "submodule", "--quiet", "update", "--init", "--", path];
    let isFilled = false;
    if (theirs && existsSync(theirs) && !existsSync(join(inner.cwd, ".git"))) {
      await git.attempt("submodule", "--quiet", "init", "--", path);
      const url = await git.answer("config", `submodule.${name}.url`);
      // A URL, unlike a path, makes git copy the objects and not link them.
      isFilled = await git.succeeds("-c", `submodule.${name}.url=${pathToFileURL(theirs)}`, ...update);
      // A push from inside the submodule must not reach the person's copy.
      if (existsSync(join(inner.cwd, ".git"))) await inner.run("config", "remote.origin.url", url ?? "");
    }
    const { code, stderr } = isFilled ? { code: 0, stderr: "" } : await git.attempt(...update);
    if (code !== 0) problems.push(`The submodule ${path} could not be filled. ${stderr.trim()}`);
    else if (existsSync(join(inner.cwd, ".git"))) problems.push(...(await fillSubmodules(inner, theirs)));
  }
  return problems;
}

/** Gives a repository back to each submodule that has its files and has lost its own. The files stay as they are. */
export async function reattachSubmodules(git: Git, theirGitDir: string | null): Promise<void> {
  for (const [path, name] of await declaredIn(git)) {
    const inner = git.at(join(git.cwd, path));
    const link = join(inner.cwd, ".git");
    const theirs = theirGitDir && join(theirGitDir, "modules", name);
    const commit = await git.answer("rev-parse", `HEAD:${path}`);
    if (!commit || namesIn(inner.cwd).length === 0 || !isWithin(realpathSync(git.cwd), realpathSync(inner.cwd)))
      continue;
    if (lstatSync(link, { throwIfNoEntry: false })?.isDirectory()) continue;
    rmSync(link, { force: true });
    await git.attempt("submodule", "--quiet", "init", "--", path);
    const url = (await git.answer("config", `submodule.${name}.url`)) ?? "";
    const draft = git.at(join(git.cwd, ".git", "muster-submodule"));
    for (const source of [...(theirs && existsSync(theirs) ? [pathToFileURL(theirs).href] : []), url]) {
      rmSync(draft.cwd, { recursive: true, force: true });
      if (!(await git.succeeds("clone", "--quiet", "--no-checkout", "--", source, draft.cwd))) continue;
      if (!(await draft.succeeds("update-ref", "--no-deref", "HEAD", commit))) continue;
      await draft.run("read-tree", "HEAD");
      await draft.run("config", "remote.origin.url", url);
      renameSync(join(draft.cwd, ".git"), link);
      await reattachSubmodules(inner, theirs);
      break;
    }
    rmSync(draft.cwd, { recursive: true, force: true });
  }
}

/** Says what is wrong with a submodule's state, for a hand-off. `known` is its commit before the card's work. */
export async function submoduleFault(git: Git, { path, commit }: Gitlink, known: string[]): Promise<string | null> {
  const inner = git.at(join(git.cwd, path));
  if (!existsSync(join(inner.cwd, ".git"))) {
    if (namesIn(inner.cwd).length === 0) return null;
    return `${path} is a submodule that is not checked out, so the files in it cannot be part of your commit. Move them elsewhere, and run \`git submodule update --init\`.`;
  }
  if ((await inner.run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")) !== "") {
    return `The submodule ${path} has uncommitted changes, which your commit cannot hold. Commit them there and push them to its own remote, or undo them.`;
  }
  if (known.includes(commit)) return null;
  const isPublished = async (): Promise<boolean> =>
    (await inner.answer("rev-list", "--max-count=1", commit, "--not", "--remotes")) === "";
  // Its remote-tracking refs may have come from the person's copy, which can hold unpushed commits.
  const fetched = await inner.succeeds("-c", "protocol.file.allow=always", "fetch", "--quiet", "--prune", "origin");
  if ((await isPublished()) || (fetched && (await inner.answer("ls-remote", "--tags", "origin"))?.includes(commit)))
    return null;
  return `The submodule ${path} is at the commit ${commit.slice(0, 12)}, which its remote does not have, so nobody else could check your work out. Push that commit, or move the submodule back.`;
}
