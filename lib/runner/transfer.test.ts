import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { holdFolder } from "@/lib/platform/system/bounds";
import { Home } from "@/lib/platform/system/home";
import { prepareWorkspace } from "@/lib/platform/workspaces";
import { tempFolder } from "@/lib/testing/world";
import { fingerprintOf } from "./fingerprint";
import { boundsOf, freezeArtifacts } from "./transfer";

function stage() {
  const top = tempFolder();
  const [workspace, home] = [join(top, "workspace"), new Home(join(top, "data"))];
  for (const folder of [join(workspace, "sub"), home.root]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(workspace, "sub/own"), "own");
  writeFileSync(home.path("key"), "not for the board");
  /** What was stored for a path, or else why nothing was. */
  async function frozen(path: string, kind = "scratch", root = workspace, meanwhile = () => {}) {
    let stored: string | undefined;
    const [{ problem }] = await freezeArtifacts(
      async (_file, upload) => {
        meanwhile();
        stored = await text(Readable.from(upload));
        return { attachment_id: 1 };
      },
      { bounds: boundsOf(home, { workspace_kind: kind }, root) },
      [path],
    );
    return stored ?? problem ?? "nothing";
  }
  return { top, workspace, home, frozen };
}

test("an artifact is read only if it is a regular file that ends up within the workspace", async () => {
  const { workspace, home, frozen } = stage();
  symlinkSync("sub/own", join(workspace, "inner"));
  symlinkSync(home.path("key"), join(workspace, "file"));
  symlinkSync(home.root, join(workspace, "folder"));
  execFileSync("mkfifo", [join(workspace, "pipe")]);

  for (const path of ["inner", "sub/../sub/own", join(workspace, "sub/own")]) expect(await frozen(path)).toBe("own");
  for (const path of ["file", "folder/key"]) expect(await frozen(path)).toMatch(/^leads out of/);
  for (const path of ["pipe", "sub"]) expect(await frozen(path)).toMatch(/^is not a regular file/);
  for (const path of ["../data/key", home.path("key"), "sub/own/more"]) expect(await frozen(path)).toBe("nothing");
});

test("a workspace that is swapped for a link, or that holds the data folder, gives up nothing of it", async () => {
  const { top, workspace, home, frozen } = stage();
  expect(await frozen("data/key", "dir", top)).toMatch(/^lies among Muster's own files/);
  const swap = () => {
    renameSync(workspace, `${workspace}.away`);
    symlinkSync(home.root, workspace);
  };
  expect(await frozen("sub/own", "scratch", workspace, swap)).toBe("own");
  expect(await frozen("key")).toMatch(/^leads out of/);
  expect(await frozen("key", "dir")).toMatch(/^lies among Muster's own files/);
});

test.runIf(process.platform === "linux")("a held folder stays the same one when its name becomes a link", async () => {
  const { workspace, home, frozen } = stage();
  const held = holdFolder({ root: workspace }, "sub");
  renameSync(join(workspace, "sub"), join(workspace, "moved"));
  symlinkSync(home.root, join(workspace, "sub"));
  writeFileSync(join(held.path, "new"), "written");
  held.release();
  expect(await frozen("moved/new")).toBe("written");
});

test("progress is seen in the last of thousands of files", async () => {
  const root = tempFolder();
  for (let count = 0; count < 2100; count++) writeFileSync(join(root, `file${count}`), "");
  const before = await fingerprintOf({ root });
  expect(await fingerprintOf({ root })).toBe(before);
  writeFileSync(join(root, "file999"), "more");
  expect(await fingerprintOf({ root })).not.toBe(before);
});

test("a dir workspace is made, but not through a link into the data folder", () => {
  const { workspace, home } = stage();
  symlinkSync(home.root, join(workspace, "link"));
  const prepare = (path: string) =>
    prepareWorkspace(home, { board: "b", card: "c", kind: "dir", path: join(workspace, path) });
  expect(readdirSync(prepare("new/deep"))).toEqual([]);
  expect(() => prepare("link/new/deep")).toThrow("Muster's own files");
  expect(readdirSync(home.root)).toEqual(["key"]);
});
