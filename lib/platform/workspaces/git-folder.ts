import { cpSync, existsSync, lchownSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readIfPresent } from "@/lib/platform/system/files";
import type { GitUser } from "./git";
import { usesLfs } from "./lfs";
import { installPushGuard } from "./push-guard";
import { remoteOf } from "./remote";
import { initRepository, type Store } from "./store";

/** Settings that describe the person's own folder, and would be wrong for another. */
const NOT_INHERITED = new RegExp(
  [
    "core\\.(bare|worktree|repositoryformatversion|filemode|ignorecase|precomposeunicode|sparsecheckout.*|splitindex|fsmonitor|sharedrepository)",
    "(extensions|include|includeif|branch|maintenance|index)\\..*",
    "remote\\..*\\.(mirror|promisor|partialclonefilter|fetch|push)",
    "lfs\\.storage",
  ]
    .map((pattern) => `^${pattern}$`)
    .join("|"),
);

export interface GitFolderPlan {
  branch: string;
  commit: string;
  target: string;
  /** The name for commits, where git has none configured. */
  author: string;
  user: GitUser;
}

type Entry = [key: string, value: string];

/**
 * Makes `folder` a repository of its own, which borrows the store's objects and has the person's remotes, tags, hooks and
 * settings. It shares no ref and no file with the person's repository.
 */
export async function makeGitFolder(store: Store, folder: string, plan: GitFolderPlan): Promise<void> {
  const gitDir = join(folder, ".git");
  const format = plan.commit.length === 40 ? "sha1" : "sha256";
  const [config, tags, hasLfs] = await Promise.all([
    configFor(store, plan),
    takeTags(store),
    usesLfs(store.git, plan.commit),
    initRepository(store.git, folder, `--object-format=${format}`),
  ]);
  const write = (name: string, content: string, flag = "w"): void =>
    writeFileSync(join(gitDir, name), content, { flag });
  for (const name of ["info", "hooks", "objects/info"]) mkdirSync(join(gitDir, name), { recursive: true });
  write("objects/info/alternates", `${join(store.path, "objects")}\n`);
  write("config", config.map(toConfigText).join(""), "a");
  write("packed-refs", [...tags, `${plan.commit} refs/heads/${plan.branch}`, ""].join("\n"));
  write("HEAD", `ref: refs/heads/${plan.branch}\n`);
  if (existsSync(join(store.path, "shallow"))) cpSync(join(store.path, "shallow"), join(gitDir, "shallow"));
  if (store.place) {
    const theirs = store.place.gitDir;
    const hooks = namesIn(join(theirs, "hooks")).filter((name) => !name.endsWith(".sample"));
    for (const name of ["info/exclude", "info/attributes", ...hooks.map((hook) => `hooks/${hook}`)]) {
      if (existsSync(join(theirs, name)))
        cpSync(join(theirs, name), join(gitDir, name), { recursive: true, dereference: true });
    }
  }
  // `git lfs install` fails where another program has that hook.
  if (!hasLfs) installPushGuard(gitDir);
  write(
    "info/exclude",
    `${readIfPresent(join(gitDir, "info/exclude")) ?? ""}\n${store.brief.copy.map(asPattern).join("")}`,
  );
  giveTo(plan.user, gitDir);
}

/** A line of an ignore file that matches this very path. */
export function asPattern(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}\n`;
}

/** Gives what Muster has just made to the worker's user. */
export function giveTo({ uid, gid }: GitUser, path: string): void {
  if (uid === undefined || gid === undefined) return;
  const walk = (folder: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) walk(join(folder, entry.name));
      else lchownSync(join(folder, entry.name), uid, gid);
    }
    lchownSync(folder, uid, gid);
  };
  walk(path);
}

/** A card's lanes may run as different users, and git refuses to work in a folder of another's. */
export function passTo(user: GitUser, checkout: string): void {
  if (process.getuid?.() === 0 && lstatSync(checkout).uid !== (user.uid ?? 0))
    giveTo({ ...user, uid: user.uid ?? 0, gid: user.gid ?? 0 }, checkout);
}

async function configFor(store: Store, { target, author, user }: GitFolderPlan): Promise<Entry[]> {
  const url = store.brief.location ?? store.brief.remote;
  const theirs: Entry[] = (await store.place?.ownConfig()) ?? (url === null ? [] : [["remote.origin.url", url]]);
  const inherited = theirs.filter(([key]) => !NOT_INHERITED.test(key));
  const remotes = new Set(inherited.flatMap(([key]) => /^remote\.(.*)\.url$/.exec(key)?.[1] ?? []));
  const remote = store.place ? await remoteOf(store.place.git, target) : url && "origin";
  const known = (await store.git.with(user.env).answer("config", "--name-only", "--get-regexp", "^user\\.")) ?? "";
  const identity: Entry[] = [
    ["user.name", author],
    ["user.email", "muster@localhost"],
  ];
  const tracking: Entry[] = [
    [`branch.${target}.remote`, remote ?? ""],
    [`branch.${target}.merge`, `refs/heads/${target}`],
  ];
  return [
    ...identity.filter(([key]) => !known.split("\n").includes(key)),
    ["push.autoSetupRemote", "true"],
    ...inherited,
    ["muster.target", target],
    // Workers are told to run `git merge`, which a person's `merge.ff=only` would refuse.
    ["merge.ff", "true"],
    ["core.logAllRefUpdates", "true"],
    ...[...remotes].map((name): Entry => [`remote.${name}.fetch`, `+refs/heads/*:refs/remotes/${name}/*`]),
    ...(remote ? tracking : []),
  ];
}

function toConfigText([key, value]: Entry): string {
  const quote = (text: string): string => `"${text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [section, ...middle] = key.split(".");
  const name = middle.pop();
  return `[${section}${middle.length > 0 ? ` ${quote(middle.join("."))}` : ""}]\n\t${name} = ${quote(value)}\n`;
}

/** Builds often take their version from `git describe`. Returns lines for `packed-refs`. */
async function takeTags(store: Store): Promise<string[]> {
  const tags = (await store.place?.git.lines("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")) ?? [];
  if (tags.length > 0) await store.takeFromPlace(tags.map((line) => line.split(" ")[0] ?? ""));
  return tags;
}
