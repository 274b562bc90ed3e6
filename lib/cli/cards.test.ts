import { Writable } from "node:stream";
import { describe, expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

describe.each([
  ["through a server", true],
  ["with no server", false],
])("%s", (_name, server) => {
  test("a card goes from creation through review to done", async () => {
    const { muster, json, status } = await createCli({ server });
    const reviewer = {
      env: { MUSTER_TOKEN: (await json(["users", "add", "rev", "--role", "reviewer,viewer"])).token },
    };
    const created = await muster(["create", "Résumé ✓", "--assignee", "writer", "--priority", "-2", "--review"]);
    expect(created.stdout).toMatch(/^Created t_[0-9a-f]{8} {2}\(ready, assignee=writer\)\n$/);
    const [{ id }] = await json(["ls"]);
    const child = await json(["create", "Child", "--parent", id]);

    expect((await muster(["claim", id])).stdout).toMatch(/^Claimed t_\w+\nWorkspace: \//);
    await json(["heartbeat", id, "--note", "halfway"]);
    await json(["complete", id, "--summary", "First", "--metadata", '{"n": 1}']);
    await json(["request-changes", id, "add", "the", "totals"], reviewer);
    await json(["request-review", id, "--summary", "Second"]);
    expect(await muster(["approve", id])).toMatchObject({ code: 1, stderr: expect.stringMatching(/owner may not/) });
    await json(["approve", id], reviewer);

    const shown = await json(["show", id]);
    expect(shown).toMatchObject({
      task: { title: "Résumé ✓", status: "done", priority: -2 },
      latest_summary: "Second",
    });
    expect(shown.comments).toMatchObject([{ author: "rev", body: "add the totals" }]);
    expect(await status(child.id)).toBe("ready");
    expect(await json(["runs", id, "--state-type", "outcome", "--state-name", "crashed"])).toEqual([]);
    for (const verb of ["show", "why", "runs", "context", "attachments"]) {
      expect(await muster([verb, id])).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/\w/) });
    }
  });

  test("exit codes tell a refusal from bad usage, and errors stay off stdout", async () => {
    const { muster, card } = await createCli({ server });
    const { id } = await card();
    const cases: [string[], number, RegExp][] = [
      [["show", "t_00000000"], 1, /no card t_00000000/],
      [["unblock", id], 1, /ready/],
      [["create", "x".repeat(1001)], 1, /limit of 1,000/],
      [["create", "x", "--board", "nope"], 1, /no board/],
      [["create", "x", "--max-runtime", "soon"], 2, /90s/],
      [["create", "x", "--max-retries", "0"], 2, /at least 1/],
      [["create", "x", "--priority", "1.5"], 2, /whole number/],
      [["create", "x", "--workspace", "worktree:relative"], 2, /dir:PATH/],
      [["complete", id, "--metadata", "[1]"], 2, /JSON object/],
      [["complete", id, "t_1", "--summary", "s"], 2, /one at a time/],
      [["show", id, "--state-type", "status"], 2, /both/],
      [["show"], 2, /Name a card/],
      [["comment", id, "--nope"], 2, /unknown option/],
      [["frobnicate"], 2, /unknown command/],
    ];
    for (const [argv, code, message] of cases) {
      expect(await muster([...argv, "--json"])).toEqual({ code, stdout: "", stderr: expect.stringMatching(message) });
    }
  });
});

test("the board comes from the flag, then the environment, then the last switch", async () => {
  const { json, muster } = await createCli();
  for (const slug of ["flag", "env"]) await json(["boards", "create", slug]);
  await json(["boards", "new", "saved", "--switch"]);
  const env = { MUSTER_BOARD: "env" };
  const flagged = await json(["--board", "flag", "create", "x"], { env });
  expect(flagged.board).toBe("flag");
  expect((await json(["create", "x", "--board", "flag"], { env })).board).toBe("flag");
  expect((await json(["create", "x"], { env })).board).toBe("env");
  expect((await json(["create", "x"])).board).toBe("saved");
  expect((await json(["boards", "ls"])).filter((board) => board.is_current)).toMatchObject([{ slug: "saved" }]);
  expect((await muster(["show", flagged.id])).code).toBe(0);
  expect((await muster(["show", flagged.id, "--board", "env"])).code).toBe(1);

  expect((await muster(["boards", "rm", "saved", "--delete"])).stderr).toMatch(/Nothing is deleted/);
  expect((await json(["boards", "current"])).slug).toBe("default");
  expect(await json(["boards", "restore", "saved"])).toMatchObject({ archived: false, total: 1 });
});

test("holds take several cards, and one refusal does not stop the rest", async () => {
  const { json, muster, card, show, status, clock } = await createCli();
  const [a, b] = [(await card()).id, (await card()).id];
  expect((await muster(["block", a, "needs", "a", "key", "--ids", "t_00000000", b])).code).toBe(1);
  expect((await show(b)).task.hold?.reason).toBe("needs a key");
  expect(await json(["promote", a, "--dry-run"])).toMatchObject({ task_id: a, promoted: true, dry_run: true });
  expect(await status(a)).toBe("blocked");
  expect(await json(["unblock", a, b, "--reason", "here"])).toMatchObject([{ status: "ready" }, { status: "ready" }]);
  const refused = await muster(["promote", a, "--json"]);
  expect([refused.code, JSON.parse(refused.stdout).promoted]).toEqual([1, false]);
  expect((await json(["schedule", a, "--in", "2h"])).wake_at).toBe(clock.now().getTime() / 1000 + 7200);
  const soon = clock.now().getTime() / 1000 + 5400;
  expect(await json(["move", b, "--to", "scheduled", "--at", "in 90 minutes"])).toMatchObject([{ wake_at: soon }]);
  expect((await muster(["schedule", b, "--at", "tomorrow at 3"])).stderr).toContain('"3am" or "3pm"');
  await json(["archive", a, b]);
  await json(["archive", "--rm", a]);
  expect(await json(["list", "--archived"])).toMatchObject([{ id: b }]);
});

test("routing and editing reach their operations", async () => {
  const { json, card, show } = await createCli();
  const [a, b] = [(await card()).id, (await card()).id];
  expect((await json(["link", a, b])).status).toBe("todo");
  expect((await json(["unlink", a, b])).status).toBe("ready");
  await json(["link", a, b, "--related"]);
  expect((await show(b)).related).toEqual([a]);
  await json(["claim", a]);
  expect(await json(["reassign", a, "other", "--reclaim"])).toMatchObject({ status: "ready", assignee: "other" });
  expect((await json(["assign", a, "none"])).assignee).toBeNull();
  expect((await json(["set-model", a, "m", "--provider", "p"])).provider_override).toBe("p");
  expect((await json(["set-model", a])).model_override).toBeNull();
  expect(await json(["edit", a, "--title", "New", "--no-review"])).toMatchObject({ title: "New", review: false });
});

test("a stale run id is refused, and a repeated key writes once", async () => {
  const { json, muster, card, show } = await createCli();
  const { id } = await card();
  const { run_id } = await json(["claim", id]);
  await json(["reclaim", id]);
  await json(["claim", id]);
  expect((await muster(["complete", id, "--run-id", `${run_id}`])).stderr).toMatch(/not the open run/);
  for (const _ of [1, 2]) await json(["comment", id, "once", "--idempotency-key", "k"]);
  expect((await show(id)).comments).toHaveLength(1);
  const create = ["create", "x", "--idempotency-key", "c"];
  expect((await json(create)).id).toBe((await json(create)).id);
});

test("text that starts with a dash is text, and control characters never reach the terminal", async () => {
  const { json, muster, card } = await createCli();
  const title = "\u001b[2Jwiped\u0007\u202E\nt_fake0000";
  const { id } = await card({ title, body: "\u001b]0;title\u0007body\u009b1m" });
  expect((await json(["comment", id, "- fixed the build", "twice"])).body).toBe("- fixed the build twice");
  expect((await muster(["list"])).stdout).toMatch(/ {2}wiped t_fake0000\n$/);
  expect((await muster(["show", id])).stdout).not.toMatch(/[^\P{Cc}\n]/u);
  expect((await json(["show", id])).task.title).toBe(title);
});

test("a list of several pages is one JSON array, and stops when its reader leaves", async () => {
  const { muster, json, card, owner } = await createCli();
  expect((await muster(["list", "--json"])).stdout).toBe("[]\n");
  for (let index = 0; index < 260; index++) await card({ priority: index % 3 });
  const all = await owner.call("cards.list", { board: "default" });
  expect((await muster(["list", "--json"])).stdout).toBe(`${JSON.stringify(all, null, 2)}\n`);
  expect(await json(["list", "--limit", "255", "--after", all[0].id])).toEqual(all.slice(1, 256));
  expect((await muster(["list"])).stdout.match(/^t_\w+/gm)).toEqual(all.map(({ id }) => id));
  expect(await json(["list", "--limit", "2", "--after", all[4].id])).toEqual(all.slice(5, 7));

  const failing = (code: string) =>
    new Writable({ write: (_c, _e, done) => done(Object.assign(new Error(code), { code })) });
  expect(await muster(["list"], { stdout: failing("EPIPE") })).toMatchObject({ code: 0, stderr: "" });
  expect(await muster(["list", "--json"], { stdout: failing("EPIPE") })).toMatchObject({ code: 0, stderr: "" });
  expect(await muster(["list"], { stdout: failing("ENOSPC") })).toMatchObject({ code: 1, stderr: "muster: ENOSPC\n" });
});
