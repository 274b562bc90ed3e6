import { expect, test } from "vitest";
import { startChat } from "@/lib/testing/conversations/chat";

test("a goal goes on with the gate's output and the judge's reason until both pass, and touches no card", async () => {
  const chat = await startChat("judge");
  await chat.say("/goal Fix the build\nverify: npm test passes\nmust not: touch the API\ngate: npm test");

  expect(await chat.answer("All fixed", 1)).toMatch(
    /Goal: Fix the build.*Verification: npm test passes.*must not: touch/s,
  );
  await chat.judge({ verdict: "done" });
  expect(await chat.answer("Really fixed")).toContain("> Output of: All fixed");
  await chat.judge({ verdict: "continue", reason: "The changelog is missing" });
  expect(await chat.answer("Changelog added")).toContain("The changelog is missing");
  await chat.judge({ verdict: "done" });

  expect(await chat.shown()).toMatchObject({
    state: "idle",
    title: "Fix the build",
    goal: { status: "done", turns: 3 },
  });
  expect((await chat.messages()).at(-1)).toMatchObject({ checks: [{ passed: true }, { kind: "judge", passed: true }] });
  expect(JSON.stringify(chat.model.requests[0].body)).toContain("Output of: All fixed");
  expect(await chat.me.call("cards.list", { board: "default" })).toEqual([]);
  expect(await chat.me.call("runs.list", {})).toMatchObject([{ turns: 3, outcome: "completed" }]);
});

test("a spent budget pauses and says so, and resuming gives a new one", async () => {
  const chat = await startChat();
  await chat.say("/goal Pass\ngate: false\nturns: 2");
  for (const reply of ["One", "Two"]) await chat.answer(reply, 1);

  expect((await chat.shown()).goal).toMatchObject({
    status: "paused",
    reason: expect.stringContaining("2 turns is spent"),
  });
  expect(await chat.begin()).toBeNull();
  expect(await chat.me.call("deliveries.list", {})).toMatchObject([{ to: "inbox" }]);
  expect(await chat.say("/goal resume")).toContain("0 of 2 turns");
  await chat.answer("Three");
  expect((await chat.shown()).goal?.status).toBe("done");
});

test("a goal that nothing could check waits for a gate, and one that gets nowhere pauses", async () => {
  const chat = await startChat();
  expect(await chat.say("/goal Tidy up")).toContain("no judge is set");
  expect(await chat.begin()).toBeNull();

  await expect(chat.say("/goal pasue")).rejects.toThrow("Did you mean /goal status, pause");
  await expect(chat.say("/subgoal Write the README")).rejects.toThrow("Only a judge");
  await chat.say("/goal gate add test -e done");
  while ((await chat.shown()).goal?.status === "active") await chat.answer("Trying", 1);

  expect((await chat.shown()).goal?.reason).toContain("brought nothing new");
});

test("a criterion added later reaches the agent, and a verdict that skips it is none", async () => {
  const chat = await startChat("judge");
  await chat.say("/goal Write the report");
  await chat.say("/subgoal It has a chart");
  expect(await chat.answer("Written")).toContain("Criterion 1: It has a chart");

  await chat.judge({ verdict: "done" });
  expect(await chat.shown()).toMatchObject({ state: "judging", goal: { turns: 0 } });
  await expect(chat.say("/subgoal remove 2")).rejects.toThrow("no criterion 2");
  await chat.say("/subgoal remove 1");
  chat.clock.advance(5);
  await chat.judge({ verdict: "done" });
  expect((await chat.shown()).goal?.status).toBe("done");
});

test("a judge that stays down costs no turn, and pauses the goal", async () => {
  const chat = await startChat("judge");
  await chat.say("/goal Write the report");
  await chat.answer("Written");

  for (const seconds of [0, 5, 10, 20, 40]) {
    expect(await chat.begin()).toBeNull();
    chat.clock.advance(seconds);
    await chat.judge();
  }

  expect(await chat.shown()).toMatchObject({ state: "idle", goal: { status: "paused", turns: 0 } });
  const alerts = async () => (await chat.owner.call("attention.list", {})).items.filter(({ kind }) => kind === "alert");
  expect(await alerts()).toMatchObject([{ title: "The judge gives no verdict" }]);

  await chat.say("/goal resume");
  await chat.answer("Written");
  await chat.judge({ verdict: "done" });
  expect(await alerts()).toEqual([]);
});

test("green gates do not meet a goal whose contract no judge has read", async () => {
  const chat = await startChat();
  await chat.say("/goal Write the report\ngate: true\nconstraints: No figure is made up");
  await chat.answer("Written");
  expect((await chat.shown()).goal).toMatchObject({ status: "paused", reason: expect.stringContaining("No judge") });
});

test("a parked goal spends no turn, lets the person and the heartbeat through, and then goes on", async () => {
  const chat = await startChat("judge");
  await chat.say("/heartbeat every 5m Any news?");
  await chat.say("/goal Ship it");
  await chat.pass(300);
  expect(await chat.answer("CI is running")).toContain("Ship it");
  await chat.judge({ verdict: "wait", wait_seconds: 600 });
  expect(await chat.begin()).toBeNull();

  await chat.pass(0);
  await chat.say("How is it going?");
  expect(await chat.answer("Waiting")).toBe("How is it going?");
  expect(await chat.answer("[SILENT]")).toContain("Any news?");
  expect(await chat.begin()).toBeNull();
  chat.clock.advance(600);

  expect(await chat.answer("Shipped")).toContain("that wait is over");
  await chat.judge({ verdict: "blocked", reason: "It needs a key" });
  expect((await chat.shown()).goal).toMatchObject({ status: "paused", turns: 1 });
});

test("a goal that is paused or cleared while the judge reads starts no further turn", async () => {
  const chat = await startChat("judge");
  await chat.say("/goal Ship it");
  await chat.answer("Working");
  chat.model.reply(async () => {
    await chat.say("/goal pause");
    return { json: { verdict: "continue", reason: "More" } };
  });

  await chat.judge();

  expect(await chat.begin()).toBeNull();
  expect(await chat.say("/goal status")).toContain("The goal is paused");
  await chat.say("/goal clear");
  expect((await chat.shown()).goal).toBeNull();
});
