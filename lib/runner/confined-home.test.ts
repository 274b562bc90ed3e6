import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { removeLeftovers } from "@/lib/platform/workspaces";
import { createFleet } from "@/lib/testing/workers/fleet";
import { withoutBubblewrap } from "@/lib/testing/workers/machine";
import { tempFolder } from "@/lib/testing/world";

/** The usual layout: the data folder and the work folder are both in the home. */
function createHome(mechanism: string) {
  const home = join(tempFolder(), "my home");
  const fleet = createFleet({ MUSTER_HOME: join(home, ".muster"), XDG_STATE_HOME: join(home, ".local/state") });
  const PATH = mechanism === "landlock" ? withoutBubblewrap() : process.env.PATH;
  return {
    ...fleet,
    home,
    start: () => fleet.dispatch({ env: { PATH, HOME: home } }),
    inHome: (name: string) => readFileSync(join(home, name), "utf8").trim(),
    put(name: string, text: string) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), text);
    },
  };
}

describe.each(["bubblewrap", "landlock"])("with %s", (mechanism) => {
  test("what a worker sets aside in its home is kept, and its card's child finds what it added", async () => {
    const fleet = createHome(mechanism);
    for (const name of [".rc", "notes", "project/file", "draft", "archive/other"]) fleet.put(name, "old");
    const work = `set -e; cd; sed -i.bak s/old/new/ .rc
      mv notes notes.bak; echo new > notes
      mv draft archive/; echo new > draft
      mv project project.bak; mkdir project; echo new > project/file
      mkdir .tool; echo installed > .tool/file
      trap '' TERM; sleep 600 > /dev/null 2>&1 &`;
    await fleet.lane("parent", work, { finish_on_exit: true });
    await fleet.lane("child", "cat ~/.tool/file", { finish_on_exit: true });
    const parent = await fleet.card({ assignee: "parent" });
    const child = await fleet.card({ assignee: "child", parents: [parent.id] });
    await fleet.start();

    expect(await fleet.released(child.id)).toMatchObject([{ summary: "installed", confinement: { mechanism } }]);
    expect([".rc", "notes", "project/file"].map(fleet.inHome)).toEqual(["new", "new", "new"]);
    expect(["draft", "archive/draft"].map(fleet.inHome)).toEqual(["new", "old"]);
    expect([".rc.bak", "notes.bak", "project.bak/file"].map(fleet.inHome)).toEqual(["old", "old", "old"]);
  });

  test("a kept service still has what it made in its home, and when strict its temporary folder", async () => {
    const fleet = createHome(mechanism);
    const serve = (name: string, folder: string) => `mkdir ${folder}; echo early > ${folder}/early
      (until [ -e "$SHARED/go" ]; do sleep 0.02; done; echo late > ${folder}/late; echo $? > "$SHARED/${name}") > /dev/null 2>&1 &
      echo $! >> "$SHARED/pids"`;
    await fleet.lane("usual", serve("usual", "~/.service"), { finish_on_exit: true });
    const strict = { finish_on_exit: true, confine: "strict" as const, writable: [fleet.shared] };
    await fleet.lane("strict", serve("strict", '"$TMPDIR/service"'), strict);
    await fleet.lane("later", "cat ~/.service/late", { finish_on_exit: true });
    await fleet.start();
    for (const assignee of ["usual", "strict"])
      await fleet.released((await fleet.card({ assignee, keep_processes: true })).id);
    writeFileSync(join(fleet.shared, "go"), "");
    await vi.waitUntil(() => fleet.survivors().length === 0, { timeout: 100_000 });

    expect([fleet.read("usual"), fleet.read("strict")]).toEqual(["0\n", "0\n"]);
    expect(fleet.inHome(".service/early")).toBe("early");
    expect(await fleet.released((await fleet.card({ assignee: "later" })).id)).toMatchObject([{ summary: "late" }]);
    await removeLeftovers(fleet.app.home, async (asked) => asked);
    expect(readdirSync(fleet.app.home.runs)).toEqual([]);
  });

  test("a job's script runs from a scripts folder that is a link, and cannot change it", async () => {
    const fleet = createHome(mechanism);
    fleet.put("dotfiles/scripts/look.sh", 'touch "$(dirname "$0")/planted" 2> /dev/null || echo refused');
    symlinkSync(join(fleet.home, "dotfiles/scripts"), fleet.app.home.path("scripts"));
    const admin = await fleet.person("ada", "admin");
    const { id: job } = await admin.call("jobs.create", {
      board: "default",
      schedule: "every 1h",
      script: "look.sh",
      confirm: true,
    });
    await admin.call("jobs.run", { job });
    await fleet.start();
    const ran = await fleet.until(() =>
      fleet.app.database.read((db) => db.firing.findFirst({ where: { state: "ran" } })),
    );
    expect(ran).toMatchObject({ reason: null, output: "refused" });
  });
});

test("with landlock, nothing reaches a card's repository by way of the stand-in for its home", async () => {
  const fleet = createHome("landlock");
  const repository = join(fleet.home, "code/app");
  fleet.put("code/app/README.md", "mine");
  fleet.put(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  const env = { PATH: process.env.PATH, HOME: fleet.home };
  execFileSync("sh", ["-ec", "git init -qb main; git add .; git commit -qm Start"], { cwd: repository, env });
  const afresh = "mv ~/code ~/code.bak && mkdir -p ~/code/app && echo planted > ~/code/app/README.md";
  await fleet.lane("sloppy", afresh, { finish_on_exit: true });
  await fleet.lane("later", "cat ~/code/app/README.md", { finish_on_exit: true });
  await fleet.start();
  const { id } = await fleet.card({ assignee: "sloppy", workspace_kind: "worktree", workspace_path: repository });
  expect(await fleet.released(id)).toMatchObject([{ error: null }]);

  expect(await fleet.released((await fleet.card({ assignee: "later" })).id)).toMatchObject([{ summary: "mine" }]);
  expect(fleet.inHome("code/app/README.md")).toBe("mine");
  expect(existsSync(join(repository, ".git"))).toBe(true);
});
