import { expect, test, vi } from "vitest";
import { createJudgedFleet } from "@/lib/testing/workers/judged";

const WORK = 'cat > "$SHARED/turn$MUSTER_TURN"; echo "$MUSTER_TURN" >> work; echo "Did turn $MUSTER_TURN"';

const met = (criterion) => ({ criterion, met: true, evidence: "Seen" });

async function start(card = {}, command = WORK, lane = {}) {
  const fleet = await createJudgedFleet();
  await fleet.lane("maker", command, { finish_on_exit: true, ...lane });
  const { id } = await fleet.card({ assignee: "maker", goal_mode: true, ...card });
  return { fleet, id };
}

test("continue starts a further turn with the judge's reason; the judge sees the gate's output", async () => {
  const { fleet, id } = await start({ gates: ["echo gate-said-this"], goal: { criteria: ["Has totals"] } });
  fleet.says({ verdict: "continue", reason: "Totals are missing" }, { verdict: "done", findings: [met(1), met(2)] });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2 }]);
  expect(fleet.read("turn2")).toContain("The judge says: Totals are missing");
  expect(JSON.stringify(fleet.judge.requests[0].body)).toMatch(/Has totals[\s\S]*gate-said-this/);
  expect((await fleet.show(id)).task).toMatchObject({ goal_turns: 2, mark: null });
});

test("the judge reads an artifact in UTF-16, and is told why one in Windows-1252 is not shown", async () => {
  const files = String.raw`printf '\377\376w\0i\0d\0e\0r\0' > a.txt; printf 'caf\351\n' > b.txt`;
  const { fleet, id } = await start({}, `${files}; muster complete --summary Done --artifact a.txt --artifact b.txt`);
  fleet.says("done");
  await fleet.dispatch();
  await fleet.released(id);
  expect(JSON.stringify(fleet.judge.requests[0].body)).toMatch(/wider.*Not shown. It is not UTF-8 at line 1/);
});

test("done does not outweigh a red gate or stand in for a hand-off, and a spent budget blocks for a person", async () => {
  const { fleet, id } = await start({ gates: ["grep -q 2 work"], goal_max_turns: 2 }, WORK, { finish_on_exit: false });
  fleet.says("done", "done");
  await fleet.dispatch();
  await fleet.released(id);
  expect((await fleet.show(id)).task).toMatchObject({
    status: "blocked",
    hold: { needs_person: true },
    breaker: { name: "turns", threshold: 2 },
  });
});

test("an unachievable goal blocks at once, and refuses completion", async () => {
  const { fleet, id } = await start();
  fleet.says({ verdict: "blocked", reason: "The API is gone" });
  await fleet.dispatch();
  expect(await fleet.released(id)).toMatchObject([{ outcome: "blocked", turns: 1 }]);
  await expect(fleet.owner.call("cards.complete", { id, force: true })).rejects.toThrow(/The API is gone/);
});

test("a wait for a time holds no slot, spends no turn, and survives a restart", async () => {
  const { fleet, id } = await start({ max_runtime_seconds: 60 });
  fleet.says({ verdict: "wait", wait_seconds: 600 }, "done");
  const first = await fleet.dispatch();
  await fleet.sees(id, "parked");
  expect((await fleet.owner.call("fleet.status", {})).slots.used).toBe(0);
  await first.stop();
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "running", goal_turns: 0 },
    runs: [{ phase: "waiting" }],
  });

  await fleet.dispatch();
  await fleet.sleepUntil(600);
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2 }]);
  expect((await fleet.show(id)).task.goal_turns).toBe(1);
});

test("a wait for a process clears when the process is gone", async () => {
  const command = '[ "$MUSTER_TURN" != 1 ] || { sleep 600 > /dev/null 2>&1 & echo $! > "$SHARED/pids"; }';
  const { fleet, id } = await start({}, command);
  fleet.judge.reply(() => ({ json: { verdict: "wait", reason: "A build", wait_pid: Number(fleet.read("pids")) } }));
  fleet.says("done");
  await fleet.dispatch();
  await fleet.sees(id, "parked");
  expect((await fleet.show(id)).why.reason).toBe(`Waits for process ${fleet.survivors()[0]}: A build`);

  process.kill(fleet.survivors()[0], "SIGKILL");
  await vi.waitUntil(() => fleet.survivors().length === 0, { timeout: 60_000 });
  // Any commit wakes the dispatcher, which then looks at the process again.
  await fleet.owner.call("cards.comment", { id, body: "The build is over" });
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2 }]);
});

test("for a standard card only the judge is retried, across a restart too, and no worker turn is spent", async () => {
  const { fleet, id } = await start({ goal_mode: false, consequence: "standard" });
  fleet.judge.reply({ status: 401 }, { json: { verdict: "perhaps" } }, { status: 401 });
  const first = await fleet.dispatch();
  for (const [tries, seconds] of [
    [1, 5],
    [2, 10],
  ]) {
    await fleet.sees(id, "judge_failed", tries);
    await fleet.clock.elapse(seconds);
  }
  await fleet.sees(id, "judge_failed", 3);
  expect((await fleet.owner.call("attention.list", {})).items).toMatchObject([{ kind: "alert", task_id: id }]);
  await first.stop();

  fleet.says("done");
  await fleet.dispatch();
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 1 }]);
  expect((await fleet.owner.call("attention.list", {})).items).toEqual([]);
});

test("a critical card is held while the judge is down, and needs a person's approval even when overridden", async () => {
  const { fleet, id } = await start({ goal_mode: false, consequence: "critical", gates: ["true"], review: false });
  const ada = await fleet.person("ada", "admin");
  fleet.judge.reply({ status: 401 });
  await fleet.dispatch();
  await fleet.sees(id, "judge_failed");
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "running" },
    why: { reason: expect.stringContaining("Held until") },
  });

  expect(await ada.call("cards.override", { id, reason: "Read it myself" })).toMatchObject({
    status: "review",
    mark: "overridden",
  });
});

test("the maker's own model is never asked to judge a standard card", async () => {
  const { fleet, id } = await start({ goal_mode: false, consequence: "standard", model: "vendor/Judge-1" });
  fleet.says("done");
  await fleet.dispatch();
  await fleet.sees(id, "judge_failed");
  expect((await fleet.show(id)).why.reason).toContain("the maker's own");
  expect(fleet.judge.requests).toEqual([]);
});

test("pausing a goal and taking it over stop the worker, and count as nothing", async () => {
  const { fleet, id } = await start({}, 'echo $$ >> "$SHARED/pids"; muster heartbeat --note "up"; exec sleep 600');
  const min = await fleet.person("min", "orchestrator");
  await fleet.dispatch();
  await fleet.noted(id, "up");
  expect(await min.call("cards.pauseGoal", { id })).toMatchObject({ status: "scheduled" });
  await fleet.released(id);
  await min.call("cards.unblock", { id });
  await fleet.noted(id, "up", 2);

  expect(await min.call("cards.takeOver", { id })).toMatchObject({
    status: "ready",
    assignee: "min",
    attempts: 0,
    consecutive_failures: 0,
    goal_turns: 0,
  });
  await fleet.released(id, 2);
  expect(fleet.survivors()).toEqual([]);
});

test("an agent lane that declares no model does not count as different from the judge", async () => {
  const fleet = await createJudgedFleet();
  await fleet.owner.call("lanes.add", { name: "agent", kind: "acp", command: "false" });
  const { id } = await fleet.card({ assignee: "agent", consequence: "standard" });
  await (await fleet.claim(id)).call("cards.complete", { id });
  await fleet.dispatch();
  await fleet.sees(id, "judge_failed");
  expect((await fleet.show(id)).why).toMatchObject({
    code: "judge_down",
    reason: expect.stringContaining("declares no model"),
  });

  fleet.says("done");
  await fleet.owner.call("lanes.update", { name: "agent", model: "maker-1" });
  await fleet.clock.elapse(5);
  await fleet.reaches(id, "done");
});

test("a done that skips a criterion is no pass, and the waiting hand-off can be read meanwhile", async () => {
  const { fleet, id } = await start({ goal_mode: false, consequence: "standard", goal: { criteria: ["Has totals"] } });
  fleet.says({ verdict: "done", findings: [met(1)] });
  await fleet.dispatch();
  await fleet.sees(id, "judge_failed");
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "running" },
    why: { reason: expect.stringContaining('no finding on "Has totals"') },
    waiting_handoff: { summary: "Did turn 1", checks: [{ kind: "exit" }] },
  });
  fleet.clock.advance(3);
  const { limits } = await fleet.owner.call("cards.usage", { id });
  expect(limits.find(({ name }) => name === "run_time").value).toBe(0);
});

test("with a judge set, the sample's fix is sent back by its gate, and then passes the judge", async () => {
  const fleet = await createJudgedFleet();
  const { board } = await fleet.owner.call("sample.add", {});
  const cards = await fleet.owner.call("cards.list", { board });
  for (const other of cards.filter((card) => card.gates.length === 0))
    await fleet.owner.call("cards.archive", { id: other.id });
  const { id } = cards.find((card) => card.gates.length > 0);
  fleet.says("done");
  await fleet.dispatch();

  await fleet.reaches(id, "review");
  expect((await fleet.show(id)).handoffs).toMatchObject([
    { accepted: false, checks: [{ kind: "gate", passed: false }] },
    {
      accepted: true,
      checks: [
        { kind: "gate", passed: true },
        { kind: "judge", passed: true },
      ],
    },
  ]);
});
