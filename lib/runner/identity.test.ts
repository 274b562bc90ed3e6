import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { createFleet } from "@/lib/testing/workers/fleet";
import { tempFolder } from "@/lib/testing/world";

test.each(["none", "standard"])(
  "--run-as keeps a worker out of the data folder, or says that it needs root: %s",
  async (confine) => {
    const workRoot = tempFolder();
    chmodSync(workRoot, 0o755);
    const fleet = createFleet({ MUSTER_WORK_ROOT: workRoot });
    chmodSync(dirname(fleet.app.home.root), 0o755);
    const command = 'id -un; touch mine && echo writes; cat "$MUSTER_INPUTS"/*/note.txt; cat "$KEY_FILE" 2>&1 || true';
    await fleet.lane("fenced", command, {
      finish_on_exit: true,
      run_as: "nobody",
      confine,
      env: { KEY_FILE: fleet.app.home.ownerKeyFile },
    });
    const { id } = await fleet.card({ assignee: "fenced" });
    await fleet.owner.call("attachments.add", { id, filename: "note.txt" }, { upload: [Buffer.from("reads\n")] });
    await fleet.dispatch();

    const [run] = await fleet.released(id);
    if (process.getuid() === 0)
      expect(run.summary).toMatch(/^nobody\nwrites\nreads\n.*(Permission denied|No such file or directory)$/);
    else expect(run.error).toContain("needs a runner that runs as root");
  },
);

test("--run-as refuses to start while workspaces are in a folder that is closed to other users", async () => {
  const fleet = createFleet();
  await fleet.lane("fenced", "true", { run_as: "nobody" });
  const { id } = await fleet.card({ assignee: "fenced" });
  await fleet.dispatch();
  expect(await fleet.released(id)).toMatchObject([
    { outcome: "spawn_failed", error: expect.stringMatching(/MUSTER_WORK_ROOT|as root/) },
  ]);
});

test("a command gets the card's skills and model, and Hermes' variables only if it opts in", async () => {
  const fleet = createFleet();
  mkdirSync(fleet.app.home.path("skills", "tone"), { recursive: true });
  writeFileSync(
    fleet.app.home.path("skills", "tone", "SKILL.md"),
    Buffer.from("\uFEFFBe brief, naïve reader.", "utf16le"),
  );
  const command = 'cat; echo "[$HERMES_KANBAN_TASK $HERMES_TENANT $MUSTER_MODEL $MUSTER_EFFORT]"';
  await fleet.lane("old", command, { finish_on_exit: true, hermes_aliases: true });
  await fleet.lane("new", command, { finish_on_exit: true });
  const input = { tenant: "acme", skills: ["tone", "../absent"], model: "m1", reasoning_effort: "high" };
  const [old, plain] = [
    await fleet.card({ assignee: "old", ...input }),
    await fleet.card({ assignee: "new", ...input }),
  ];
  await fleet.dispatch();

  const [run] = await fleet.released(old.id);
  expect(run.summary).toContain("## Skill: tone\n\nBe brief, naïve reader.");
  expect(run.summary).toContain(`[${old.id} acme m1 high]`);
  expect(await fleet.log(run.id)).toContain('The skill "../absent" is not in the skills folder');
  expect((await fleet.released(plain.id))[0].summary).toContain("[  m1 high]");
});
