import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BETTER, createLearning, put, SKILL, textAt } from "@/lib/testing/patches/learning";
import { refused } from "@/lib/testing/refusals";
import { tempFolder } from "@/lib/testing/world";

test("a target stays inside a folder that an admin named", async () => {
  const { propose, approve, owner, reviewer, folder, app } = await createLearning();
  const outside = tempFolder();
  symlinkSync(outside, join(folder, "link"));
  put(app.home.path("skills/web/news/SKILL.md"), "Read it.");
  for (const [target, code, says] of [
    ["config:app/../x", "invalid", "inside its folder"],
    ["config:app//etc/x", "invalid", "inside its folder"],
    ["config:app/.git/config", "invalid", "inside its folder"],
    ["skill:../x", "invalid", "inside its folder"],
    ["memory:tenants/acme/x", "invalid", "letters"],
    ["config:app/link/x", "forbidden", "symbolic link"],
    ["config:other/x", "not_found", "An admin names one"],
    ["skill:web", "invalid", "folder of skills"],
    ["skill:deploy/notes", "invalid", "inside the skill"],
    ["deploy", "invalid", "skill:NAME"],
  ] as const) {
    await refused(propose(target, "Text\n"), code, says);
  }
  await refused(reviewer.call("patchFolders.add", { name: "mine", path: outside }), "forbidden");
  await refused(owner.call("patchFolders.add", { name: "data", path: app.home.root }), "invalid", "data folder");

  const patch = await propose("config:app/etc/x", "Text\n");
  symlinkSync(outside, join(folder, "etc"));
  await refused(approve(patch), "forbidden", "symbolic link");
  rmSync(join(folder, "etc"));
  await owner.call("patchFolders.remove", { name: "app", force: true });
  await refused(approve(patch), "not_found", "No folder named");
  await owner.call("patchFolders.add", { name: "app", path: outside });
  await refused(approve(patch), "conflict", "another folder");
  expect(readdirSync(outside)).toEqual([]);
});

test("text that would do harm is refused with its cause", async () => {
  const { propose } = await createLearning();
  await refused(propose("skill:deploy", SKILL.replaceAll("\n", "\r\n")), "invalid", "same as the current");
  await refused(propose("skill:deploy", `${SKILL} \n\n`), "invalid", "same as the current");
  await refused(propose("skill:deploy", "---\nname: deploy\nRun.\n"), "invalid", "no closing line");
  await refused(propose("skill:deploy", `${SKILL}\u001b[8mHidden`), "invalid", "control characters");
  await refused(propose("memory:long", "a".repeat(8001)), "too_large", "8,000");
  expect(await propose("skill:deploy", `${SKILL}a\u200Bb`)).toMatchObject({ hidden_characters: true });
});

test("a secret that is hidden from the reader is not overwritten by its mask", async () => {
  const { muster, json, propose, approve, folder } = await createLearning();
  const secret = `token=mst_${"A".repeat(43)}\n`;
  put(join(folder, "app.ini"), `${secret}port=1\n`);
  const { stdout } = await muster(["propose", "config:app/app.ini", "--show"]);
  await refused(propose("config:app/app.ini", stdout.replace("=1", "=2")), "invalid", "in place of a secret");
  const stdin = "@@ -2 +2 @@\n-port=1\n+port=2\n";
  const patch = await json(["propose", "config:app/app.ini", "--diff", "-", "--reason", "Why"], { stdin });
  expect(patch.diff).not.toContain("mst_");
  await approve(patch);
  expect(textAt(join(folder, "app.ini"))).toBe(`${secret}port=2\n`);
});

test("the CLI lists targets, and takes a file as Windows saves it", async () => {
  const { muster, json, approve, folder, skillPath } = await createLearning();
  put(join(folder, "new.md"), Buffer.from(`\uFEFF${BETTER.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect((await muster(["propose", "--targets"])).stdout).toContain("skill:deploy\nconfig:app/new.md\n");
  await approve(await json(["propose", "skill:deploy", "--file", "new.md", "--reason", "Why"]));
  expect(textAt(skillPath)).toBe(BETTER);
});
