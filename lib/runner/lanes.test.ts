import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/platform/system/random";
import { createFleet } from "@/lib/testing/workers/fleet";

test("a child starts with its parent's hand-off and artifact, which outlives the workspace", async () => {
  const fleet = createFleet();
  await fleet.lane(
    "count",
    'echo 42 > answer.txt; muster complete "$MUSTER_CARD" --summary counted --artifact answer.txt',
  );
  await fleet.lane("report", 'cat; cat "$MUSTER_INPUTS"/*/answer.txt', { finish_on_exit: true });
  const parent = await fleet.card({ assignee: "count" });
  const child = await fleet.card({ assignee: "report", parents: [parent.id], body: "Write it up" });
  await fleet.dispatch();

  const [run] = await fleet.released(child.id);
  expect(run.outcome).toBe("completed");
  expect(run.summary).toMatch(/Write it up[\s\S]*> counted[\s\S]*42$/);

  await fleet.released(parent.id);
  const { task, attachments } = await fleet.show(parent.id);
  expect(existsSync(join(task.workspace_path, "answer.txt"))).toBe(true);
  await fleet.owner.call("cards.archive", { id: parent.id });
  await fleet.until(async () => (await fleet.eventKinds(parent.id)).includes("workspace_removed"));
  expect(existsSync(task.workspace_path)).toBe(false);
  const { content } = await fleet.owner.download("attachments.download", { attachment_id: attachments[0].id });
  expect(sha256(await text(content))).toBe(attachments[0].sha256);
  expect(attachments[0].sha256).toBe(sha256("42\n"));
});

test("a card's text reaches the worker as data, in its dir workspace, which archiving leaves alone", async () => {
  const fleet = createFleet();
  const dir = join(fleet.shared, "project");
  await fleet.lane("echo", 'cat > context.md; printf %s "$MUSTER_TENANT" > tenant', { finish_on_exit: true });
  const hostile = "$(touch owned); `touch owned` '\"";
  const { id } = await fleet.card({
    assignee: "echo",
    title: hostile,
    tenant: hostile,
    workspace_kind: "dir",
    workspace_path: dir,
  });
  await fleet.dispatch();
  await fleet.released(id);
  await fleet.owner.call("cards.archive", { id });
  await fleet.owner.call("fleet.gc", {});

  expect(fleet.read("project/context.md")).toContain(hostile);
  expect(fleet.read("project/tenant")).toBe(hostile);
  expect(existsSync(join(dir, "owned"))).toBe(false);
});

test("the server's secrets reach no worker, and a worker's own are kept out of logs, hand-offs and events", async () => {
  const fleet = createFleet({ SERVER_API_KEY: "server-secret-value", PASSED_TOKEN: "passed-secret-value" });
  const command =
    'env > "$SHARED/env"; env; printf lane-sec; sleep 0.1; echo ret-value; muster comment "$MUSTER_CARD" "$LANE_SECRET $PASSED_TOKEN"';
  await fleet.lane("leaky", command, {
    finish_on_exit: true,
    pass_env: ["PASSED_TOKEN"],
    env: { LANE_SECRET: "lane-secret-value" },
  });
  const { id } = await fleet.card({ assignee: "leaky" });
  await fleet.dispatch();
  const [run] = await fleet.released(id);

  const given = fleet.read("env");
  expect(given).toContain("PASSED_TOKEN=passed-secret-value");
  expect(given).not.toMatch(/server-secret-value|MUSTER_HOME|muster\.db/);
  const recorded = (await fleet.log(run.id)) + JSON.stringify(await fleet.show(id));
  expect(recorded).toContain("LANE_SECRET=[redacted]");
  expect(recorded).not.toMatch(/-secret-value|mst_/);
});

test("a missing artifact starts another turn with the reason, and what the worker started lives on until the end", async () => {
  const fleet = createFleet();
  const command = `
    if [ "$MUSTER_TURN" = 1 ]; then
      sleep 600 & echo $! >> "$SHARED/pids"
      touch out.txt; muster complete "$MUSTER_CARD" --summary first --artifact out.txt; rm out.txt
    else
      cat > "$SHARED/second"; kill -0 $(cat "$SHARED/pids") && echo alive > out.txt
      muster complete "$MUSTER_CARD" --summary second --artifact out.txt
    fi`;
  await fleet.lane("forgetful", command);
  const { id } = await fleet.card({ assignee: "forgetful" });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2, summary: "second" }]);
  expect(fleet.read("second")).toMatch(/was not accepted\s+The declared artifact \S*out.txt is missing/);
  expect((await fleet.show(id)).attachments).toMatchObject([{ filename: "out.txt", size: 6, artifact: true }]);
  expect(fleet.survivors()).toEqual([]);
});

test("an artifact that is a link out of the workspace is never read, and never reaches done", async () => {
  const fleet = createFleet();
  writeFileSync(join(fleet.shared, "private"), "not for the board");
  const command = 'rm -f out; touch out; muster complete "$MUSTER_CARD" --artifact out; ln -sf "$SHARED/private" out';
  await fleet.lane("sly", command);
  const { id } = await fleet.card({ assignee: "sly", max_retries: 1 });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "check_failed", turns: 3 }]);
  const handoffs = Array(3).fill({ accepted: false, artifacts: [] });
  expect(await fleet.show(id)).toMatchObject({ task: { status: "blocked" }, attachments: [], handoffs });
});

test("a hand-off is frozen only after the worker has stopped, or its grace has run out", async () => {
  const fleet = createFleet();
  const command = `echo $$ >> "$SHARED/pids"; echo draft > out; muster complete "$MUSTER_CARD" --artifact out --json > "$SHARED/answer"
    echo final > out; muster heartbeat "$MUSTER_CARD" --note lingering; exec sleep 600`;
  await fleet.lane("lingers", command);
  const { id } = await fleet.card({ assignee: "lingers" });
  await fleet.dispatch();
  await fleet.noted(id, "lingering");
  expect(fleet.read("answer")).toContain('"submitted"');
  expect(await fleet.status(id)).toBe("running");

  await fleet.clock.elapse(5);
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed" }]);
  expect((await fleet.show(id)).attachments[0].sha256).toBe(sha256("final\n"));
  expect(fleet.survivors()).toEqual([]);
});

test("--keep-processes leaves a successful card's service running, until the card is worked again", async () => {
  const fleet = createFleet();
  const young = await fleet.person("young", "reviewer");
  const command = `if [ -e "$SHARED/pids" ]; then exit 1; fi; sleep 600 & echo $! >> "$SHARED/pids"`;
  await fleet.lane("serve", command, { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "serve", keep_processes: true, review: true });
  await fleet.dispatch();
  await fleet.released(id);
  expect(fleet.survivors()).toHaveLength(1);

  await young.call("cards.requestChanges", { id, reason: "Wrong port" });
  await fleet.released(id, 2);
  expect(fleet.survivors()).toEqual([]);
});

test("a reviewer lane decides a card that another lane handed to it", async () => {
  const fleet = createFleet();
  await fleet.lane("maker", 'muster request-review "$MUSTER_CARD" --summary "Try $MUSTER_RUN_ID" --reviewer checker');
  const verdict = `cat > "$SHARED/review"
    if [ -e reviewed ]; then muster approve "$MUSTER_CARD"; else touch reviewed; muster request-changes "$MUSTER_CARD" Again; fi`;
  await fleet.lane("checker", verdict, { roles: ["reviewer"] });
  const { id } = await fleet.card({ assignee: "maker" });
  await fleet.dispatch();

  expect((await fleet.released(id, 4)).map((run) => [run.profile, run.outcome])).toEqual([
    ["maker", "review_requested"],
    ["checker", "changes_requested"],
    ["maker", "review_requested"],
    ["checker", "completed"],
  ]);
  expect(fleet.read("review")).toContain("## Hand-off to review\n\nFrom maker:\n> Try 3");
  expect(await fleet.status(id)).toBe("done");
});

test("two dispatchers on one database run each card once, within the lane's slots", async () => {
  const fleet = createFleet();
  const command = 'echo "+ $MUSTER_CARD" >> "$SHARED/trace"; sleep 0.05; echo - >> "$SHARED/trace"';
  await fleet.lane("pair", command, { finish_on_exit: true, slots: 2 });
  const ids = [];
  for (let count = 0; count < 12; count++) ids.push((await fleet.card({ assignee: "pair" })).id);
  await Promise.all([fleet.dispatch(), fleet.dispatch()]);
  for (const id of ids) expect(await fleet.released(id)).toHaveLength(1);

  const trace = readFileSync(join(fleet.shared, "trace"), "utf8").trim().split("\n");
  expect(trace.filter((line) => line !== "-").sort()).toEqual(ids.map((id) => `+ ${id}`).sort());
  let live = 0;
  for (const line of trace) {
    live += line === "-" ? -1 : 1;
    expect(live).toBeLessThanOrEqual(2);
  }
});
