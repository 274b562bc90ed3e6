import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Home } from "@/lib/platform/system/home";
import { tempFolder } from "@/lib/testing/world";
import { prepareWorkspace, removeScratch } from "./folders";
import { moveFormerScratch } from "./former-scratch";
import { writeReceipt } from "./receipts";

/** A job's scratch, whose path is stored nowhere. */
const JOB = { board: "default", card: "j_1", kind: "scratch", path: null };

function putScratch(workspaces: string, name = JOB.card) {
  const folder = join(workspaces, "default", name);
  mkdirSync(folder, { recursive: true });
  for (const file of ["a", "b"]) writeFileSync(join(folder, file), file);
  writeReceipt(folder);
  return folder;
}

function move(home: Home) {
  const stuck: string[] = [];
  moveFormerScratch(home, (path) => stuck.push(path));
  return stuck;
}

function otherDisk() {
  if (!existsSync("/dev/shm")) return tempFolder();
  const folder = mkdtempSync("/dev/shm/muster-test-");
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

test("scratch moves to a work folder that was chosen with the upgrade, on another disk", async () => {
  const home = new Home(tempFolder(), otherDisk(), tempFolder());
  const former = putScratch(home.path("workspaces"));
  expect(move(home)).toEqual([]);
  expect(readdirSync(prepareWorkspace(home, JOB))).toEqual(["a", "b"]);
  expect(readFileSync(join(former, "a"), "utf8")).toBe("a");
  expect(await removeScratch(home, JOB)).toBe(true);
  expect(existsSync(former)).toBe(false);
});

test("a move that was killed while it copied, or while it removed the original, is finished", async () => {
  const home = new Home(tempFolder(), undefined, otherDisk());
  const [copying, removing] = ["j_1", "j_2"].map((name) => putScratch(home.formerWorkspaces, name));
  for (const folder of [copying, removing]) writeFileSync(`${folder}.moving`, "");
  mkdirSync(join(home.workspaces, "default", "j_1.0123456789ab.draft"), { recursive: true });
  rmSync(`${putScratch(home.workspaces, "j_2")}.made`);
  rmSync(join(removing, "a"));

  expect(move(home)).toEqual([]);
  for (const folder of [copying, removing]) expect(readdirSync(folder)).toEqual(["a", "b"]);
  for (const card of ["j_1", "j_2"]) await removeScratch(home, { board: "default", card });
  expect(readdirSync(join(home.workspaces, "default"))).toEqual([]);
});

test("a workspace that cannot move keeps its files, and holds up no other", () => {
  const home = new Home(tempFolder(), undefined, tempFolder());
  const former = putScratch(home.formerWorkspaces);
  putScratch(home.formerWorkspaces, "j_2");
  mkdirSync(join(home.workspaces, "default", "j_1.made"), { recursive: true });

  expect(move(home)).toEqual([former]);
  expect(readdirSync(former)).toEqual(["a", "b"]);
  expect(readdirSync(join(home.workspaces, "default", "j_2"))).toEqual(["a", "b"]);
  expect(() => prepareWorkspace(home, JOB)).toThrow(/j_1/);
});

test("scratch behind a person's link to another disk is copied when it is next needed", () => {
  const [home, disk] = [new Home(tempFolder(), undefined, tempFolder()), tempFolder()];
  putScratch(disk);
  symlinkSync(disk, home.formerWorkspaces);
  expect(move(home)).toEqual([]);
  expect(readdirSync(prepareWorkspace(home, JOB))).toEqual(["a", "b"]);
});
