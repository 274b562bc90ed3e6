import { execFileSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/platform/system/random";
import { createCli } from "@/lib/testing/cli";
import { syncVault } from "@/lib/upkeep/obsidian/files";

const SYNC = ["vault", "sync", "--out", "Board.kanban"];

test("a board is written, left alone while unchanged, and restored after an edit", async () => {
  const { json, muster, card, owner, folder, url } = await createCli();
  const file = join(folder, "Board.kanban");
  const { id } = await card({ title: "First" });
  await owner.call("cards.archive", { id: (await card({ title: "Dropped" })).id });
  writeFileSync(join(folder, "real.md"), "Someone's own note");
  symlinkSync("real.md", file);

  const first = await json(SYNC);
  const text = readFileSync(file, "utf8");
  expect(first).toMatchObject({ changed: true, cards: 1, sha256: sha256(text) });
  expect(readFileSync(first.kept[0], "utf8")).toBe("Someone's own note");
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  expect(text).toContain(`[First](${url}/boards/default/cards/${id})`);
  expect(text).toContain("board owns the truth");
  expect((await owner.call("vault.download", { board: "default" })).markdown).toBe(text);

  const { ino } = statSync(file);
  expect(await json(SYNC)).toMatchObject({ changed: false, sha256: first.sha256 });
  expect(statSync(file).ino).toBe(ino);
  writeFileSync(file, text.replace("First", "Edited"));
  expect(await json(SYNC)).toMatchObject({ changed: true, sha256: first.sha256, kept: [] });
  expect(await json([...SYNC, "--archived"])).toMatchObject({ cards: 2, lists: { Archived: 1 } });

  expect((await muster(["vault", "sync", "--out", "."])).stderr).toContain("is not a file");
  expect((await muster(["vault", "sync", "--out", "no/Board.md"])).stderr).toContain("There is no folder");
  expect((await muster([...SYNC, "--commit"])).stderr).toContain("not a git repository");
});

test("a mistyped data folder is refused, and neither made nor written over the vault", async () => {
  const { json, muster, card, folder } = await createCli({ server: false });
  await card({ title: "First" });
  await json(SYNC);
  const mistyped = join(folder, "mustr");

  const { code, stderr } = await muster(SYNC, { env: { MUSTER_HOME: mistyped } });
  expect([code, stderr]).toEqual([1, expect.stringContaining(`There is no board in ${mistyped}`)]);
  expect(readFileSync(join(folder, "Board.kanban"), "utf8")).toContain("First");
  expect(existsSync(mistyped)).toBe(false);
});

test("a file that does not verify leaves the old one", async () => {
  const { json, card, owner, folder } = await createCli();
  await card();
  const { path } = await json(SYNC);
  const before = readFileSync(path, "utf8");
  const snapshot = await owner.call("vault.snapshot", { board: "default" });
  // Two ids that Obsidian cannot tell apart.
  snapshot.cards.push({ ...snapshot.cards[0], id: snapshot.cards[0].id.replace("_", "-") });
  await expect(syncVault(snapshot, { out: path, notes: true, env: {} })).rejects.toThrow("does not match the board");
  expect(readFileSync(path, "utf8")).toBe(before);
  expect(readdirSync(folder)).toEqual(["Board.kanban"]);
});

test("notes follow their cards, and only Muster's files are committed and pushed", async () => {
  const { json, muster, card, owner, folder } = await createCli();
  const vault = join(folder, "vault");
  const env = { PATH: process.env.PATH, HOME: folder };
  const git = (cwd, ...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@localhost", ...args], { cwd, env, stdio: "pipe" })
      .toString()
      .trim();
  git(folder, "init", "--bare", "remote");
  git(folder, "clone", "remote", "vault");
  git(vault, "commit", "--allow-empty", "-m", "Start");
  git(vault, "push", "-u", "origin", "HEAD");
  mkdirSync(join(vault, "Board cards"));
  writeFileSync(join(vault, "Board cards", "mine.md"), "Mine");
  git(vault, "add", ".");
  const parent = await card({ body: "```dataviewjs\nalert(1)\n```" });
  const child = await card({ parents: [parent.id] });
  const note = (id) => join(vault, "Board cards", `${id}.md`);
  const argv = [...SYNC, "--notes", "--push"];

  expect(await json(argv, { cwd: vault, env })).toMatchObject({ notes: { written: 2 }, pushed: true });
  expect(readFileSync(note(parent.id), "utf8")).toContain("````text\n```dataviewjs");
  expect(readFileSync(note(child.id), "utf8")).toContain(`(${parent.id}.md)`);
  expect(readFileSync(join(vault, "Board.kanban"), "utf8")).toContain(`(Board%20cards/${child.id}.md)`);
  expect(git(vault, "status", "--porcelain")).toBe('A  "Board cards/mine.md"');
  expect(await json(argv, { cwd: vault, env })).toMatchObject({ commit: null, pushed: false });

  git(folder, "clone", "remote", "other");
  git(join(folder, "other"), "commit", "--allow-empty", "-m", "Elsewhere");
  git(join(folder, "other"), "push");
  await owner.call("cards.archive", { id: child.id });
  const refused = await muster(argv, { cwd: vault, env });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("committed, but not pushed") });
  expect([note(child.id), note("mine")].map(existsSync)).toEqual([false, true]);
  git(vault, "pull", "--rebase", "--autostash");
  expect(await json(argv, { cwd: vault, env })).toMatchObject({ commit: null, pushed: true });
  expect(git(join(folder, "remote"), "ls-tree", "-r", "--name-only", "HEAD").split("\n")).toHaveLength(2);
});

test("a push takes LFS objects along, and a commit is filtered and signed as the person's would be", async () => {
  const { json, folder } = await createCli();
  const [vault, signer] = [join(folder, "vault"), join(folder, "signer")];
  const env = { PATH: process.env.PATH, HOME: folder };
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, env, stdio: "pipe", encoding: "utf8" });
  const signs = "cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo Signed by the person";
  writeFileSync(signer, `#!/bin/sh\n${signs}\n`, { mode: 0o700 });
  const settings = { "user.name": "t", "user.email": "t@localhost", "gpg.program": signer };
  for (const setting of Object.entries({ ...settings, "commit.gpgSign": "true" }))
    git(folder, "config", "--global", ...setting);
  git(folder, "lfs", "install", "--skip-repo");
  git(folder, "init", "--bare", "remote");
  git(folder, "clone", `file://${folder}/remote`, "vault");
  git(vault, "commit", "--allow-empty", "-m", "Start");
  git(vault, "push", "-u", "origin", "HEAD");
  git(vault, "lfs", "track", "*.png", "*.kanban");
  writeFileSync(join(vault, "picture.png"), "A picture");
  git(vault, "add", ".");
  git(vault, "commit", "-m", "Not pushed yet");

  expect(await json([...SYNC, "--push"], { cwd: vault, env })).toMatchObject({ pushed: true });

  git(folder, "clone", `file://${folder}/remote`, "other");
  const read = (clone, name) => readFileSync(join(folder, clone, name), "utf8");
  expect(read("other", "picture.png")).toBe("A picture");
  expect(read("other", "Board.kanban")).toBe(read("vault", "Board.kanban"));
  expect(git(vault, "cat-file", "blob", "HEAD:Board.kanban")).toContain("oid sha256:");
  expect(git(vault, "cat-file", "commit", "HEAD")).toContain("gpgsig Signed by the person");
});

test("a commit waits for another git, and refuses notes that it could not hold", async () => {
  const { owner, folder } = await createCli();
  const env = { PATH: process.env.PATH, HOME: folder };
  execFileSync("git", ["init", "--quiet", "vault"], { cwd: folder, env });
  const snapshot = await owner.call("vault.snapshot", { board: "default" });
  const options = { out: join(folder, "vault", "Board.md"), commit: true, env };
  await expect(syncVault(snapshot, { ...options, notes: join(folder, "notes") })).rejects.toThrow("outside the repo");
  expect(existsSync(options.out)).toBe(false);

  const lock = join(folder, "vault", ".git", "index.lock");
  writeFileSync(lock, "");
  const clock = (meanwhile) => ({
    now: () => new Date(),
    after(_milliseconds, callback) {
      meanwhile();
      callback();
      return () => {};
    },
  });
  await expect(syncVault(snapshot, { ...options, clock: clock(() => {}) })).rejects.toThrow("index.lock");
  const { commit } = await syncVault(snapshot, { ...options, clock: clock(() => rmSync(lock)) });
  expect(commit).toMatch(/^[0-9a-f]{40}/);
});

test("--watch syncs after a change", async () => {
  const { start, card, folder } = await createCli();
  const watching = start([...SYNC, "--watch", "--settle", "0"]);
  await watching.printed("0 cards verified");
  await card({ title: "News" });
  await watching.printed("1 card verified");
  expect(readFileSync(join(folder, "Board.kanban"), "utf8")).toContain("[News]");
  watching.interrupt();
  expect((await watching.ended).code).toBe(0);
});

test("the blueprint is an admin's, and runs every 30 minutes", async () => {
  const { json, muster, person } = await createCli();
  const argv = ["blueprint", "vault-sync", "out=~/My vault/Board.md", "git=push", "--yes"];
  await json(argv);
  expect(JSON.stringify(await json(["cron", "list"]))).toMatch(/vault sync --out '~\/My vault\/Board.md' --push/);
  expect((await muster(["cron", "list"])).stdout).toMatch(/30/);
  const { token } = await person("router", "orchestrator");
  expect((await muster(argv, { env: { MUSTER_TOKEN: token } })).code).toBe(1);
});
