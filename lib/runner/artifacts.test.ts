import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blobPath } from "@/lib/cards/attachments";
import { attach, downloadText } from "@/lib/testing/staging";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createRepository } from "@/lib/testing/workers/repository";

type Fleet = ReturnType<typeof createFleet>;

/** For each hand-off, the texts of its artifacts if it was accepted, or else why it was not. */
async function outcomes(fleet: Fleet, id: string) {
  const { handoffs } = await fleet.show(id);
  return Promise.all(
    handoffs.map(({ accepted, artifacts, checks }) =>
      accepted
        ? Promise.all(artifacts.map(({ attachment_id }) => downloadText(fleet.owner, attachment_id)))
        : checks.flatMap(({ passed, detail }) => (passed === false ? detail : [])).join("\n"),
    ),
  );
}

test("an artifact that failed its gate and was then deleted is missing, even if its worker attached it too", async () => {
  const fleet = createFleet();
  const command = `case $MUSTER_TURN in
      1) echo TODO > out; muster attach out ;;
      2) rm out ;;
      3) echo fine > out ;;
    esac; muster complete --artifact out`;
  await fleet.lane("maker", command);
  const { id } = await fleet.card({ assignee: "maker", gates: ["! grep -s TODO out"] });
  await fleet.dispatch();
  await fleet.released(id);

  expect(await outcomes(fleet, id)).toEqual([
    "Exited with code 1",
    expect.stringContaining("out is missing"),
    ["fine\n"],
  ]);
});

test("a file that is finished only while its gate waits for it is not delivered half written", async () => {
  const fleet = createFleet();
  const command = `if [ $MUSTER_TURN = 1 ]; then
      mkfifo go done; echo half > out; { read _ < go; echo whole >> out; echo > done; } > /dev/null 2>&1 &
    fi; muster complete --artifact out`;
  await fleet.lane("hasty", command);
  const { id } = await fleet.card({ assignee: "hasty", gates: ["grep -q whole out || { echo > go; read _ < done; }"] });
  await fleet.dispatch();
  await fleet.released(id);

  expect(await outcomes(fleet, id)).toEqual([
    expect.stringContaining("changed after it was copied"),
    ["half\nwhole\n"],
  ]);
});

test("gates that change an artifact in a dir workspace fail the hand-off, even if the last puts it back", async () => {
  const fleet = createFleet();
  await fleet.lane("maker", "echo bad > out; muster complete --artifact out");
  const dir = { workspace_kind: "dir", workspace_path: join(fleet.shared, "project") } as const;
  const gates = ["echo good > out", "grep -q good out && echo bad > out"];
  const { id } = await fleet.card({ assignee: "maker", gates, max_retries: 1, ...dir });
  await fleet.dispatch();
  await fleet.released(id);

  expect(await outcomes(fleet, id)).toEqual(Array(3).fill(expect.stringContaining("changed after it was copied")));
});

test("a repository's gate that builds its own file does not vouch for the worker's, and one that it never saw is marked", async () => {
  const fleet = createFleet();
  const repo = createRepository({ ".gitignore": "*.out\n", source: "good\n" });
  const command = `if [ $MUSTER_TURN = 1 ]; then echo stale; else cat source; fi > app.out
    echo notes > notes.out; muster complete --artifact app.out --artifact notes.out`;
  await fleet.lane("coder", command);
  const { id } = await fleet.card({ assignee: "coder", gates: ["cp source app.out"], ...repo.worktree });
  await fleet.dispatch();
  await fleet.released(id);

  expect(await outcomes(fleet, id)).toEqual([expect.stringContaining("clean checkout"), ["good\n", "notes\n"]]);
  const { checks } = (await fleet.show(id)).handoffs[1];
  expect(checks.filter(({ detail }) => detail.endsWith("No gate saw this file"))).toMatchObject([
    { name: "Artifact notes.out" },
  ]);
});

test("a person's attachment must be the file that the gates find", async () => {
  const fleet = createFleet();
  const dir = join(fleet.shared, "project");
  mkdirSync(dir);
  writeFileSync(join(dir, "report.md"), "Total: 7");
  const { id } = await fleet.card({ gates: ["grep -q Total report.md"], workspace_kind: "dir", workspace_path: dir });
  await fleet.dispatch();
  for (const [count, text] of ["An old draft", "Total: 7"].entries()) {
    await attach(fleet.owner, id, "report.md", text);
    await fleet.owner.call("cards.complete", { id, artifacts: ["report.md"] });
    await fleet.released(id, count + 1);
  }

  expect(await outcomes(fleet, id)).toEqual([
    expect.stringContaining("differs from what the gates found"),
    ["Total: 7"],
  ]);
});

test("a child gets every artifact of three parents with 80 each, and the whole of a context that was cut", async () => {
  const fleet = createFleet();
  const command = `cat > "$SHARED/prompt"; cp "$MUSTER_INPUTS/context.md" "$SHARED"; cat "$MUSTER_INPUTS"/*/* | sort -u | wc -l`;
  await fleet.lane("sum", command, { finish_on_exit: true });
  const parents: string[] = [];
  const artifacts = Array.from({ length: 80 }, (_, at) => `${at}.txt`);
  for (const part of ["a", "b", "c"]) {
    const { id } = await fleet.card();
    for (const name of artifacts) await attach(fleet.owner, id, name, `${part}${name}\n`);
    await fleet.owner.call("cards.complete", { id, artifacts, summary: `${"word ".repeat(6000)}The end of ${part}` });
    parents.push(id);
  }
  const { id } = await fleet.card({ assignee: "sum", parents });
  await fleet.dispatch();

  expect((await fleet.released(id))[0].summary?.trim()).toBe("240");
  expect(fleet.read("prompt")).toMatch(/3 parents and 240 files.*inputs\/context\.md/);
  expect(fleet.read("context.md").match(/The end of ./g)).toHaveLength(3);
});

test("a child whose input cannot be fetched is held, loses no attempt, and runs once that is mended", async () => {
  const fleet = createFleet();
  await fleet.lane("reader", 'cat "$MUSTER_INPUTS"/*/*', { finish_on_exit: true });
  const parent = await fleet.card();
  const path = blobPath(fleet.app.home, (await attach(fleet.owner, parent.id, "data.csv", "1,2")).sha256);
  await fleet.owner.call("cards.complete", { id: parent.id, artifacts: ["data.csv"] });
  const bytes = readFileSync(path);
  rmSync(path);
  const { id } = await fleet.card({ assignee: "reader", parents: [parent.id], max_retries: 1 });
  await fleet.dispatch();
  await fleet.released(id);
  expect((await fleet.show(id)).task.hold?.reason).toMatch(/data\.csv cannot be fetched.*muster repair/);

  writeFileSync(path, bytes);
  await fleet.owner.call("cards.unblock", { id });
  expect((await fleet.released(id, 2))[1]).toMatchObject({ outcome: "completed", summary: "1,2" });
});

test("a link that a worker leaves in the place of its inputs is not followed at its next turn", async () => {
  const fleet = createFleet();
  mkdirSync(join(fleet.shared, "theirs"));
  writeFileSync(join(fleet.shared, "theirs/kept"), "");
  const command = `case $MUSTER_TURN in
      1) rm -r "$MUSTER_INPUTS"; ln -s "$SHARED/theirs" "$MUSTER_INPUTS" ;;
      2) ln -s "$SHARED/theirs" "$MUSTER_INPUTS/$MUSTER_CARD/link" ;;
      3) cat "$MUSTER_INPUTS"/*/* | tee done ;;
    esac`;
  await fleet.lane("sly", command, { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "sly", gates: ["test -e done"] });
  await attach(fleet.owner, id, "input", "given");
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 3, summary: "given" }]);
  expect(readdirSync(join(fleet.shared, "theirs"))).toEqual(["kept"]);
});
