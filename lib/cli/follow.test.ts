import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

test("with no server, watch prints what it was asked for as it happens", async () => {
  const { start, card, owner } = await createCli({ server: false });
  await card({ title: "Before" });
  const watch = start(["watch", "--kinds", "created,blocked", "--tenant", "a", "--json"]);
  await watch.printed("Watching");
  await card({ tenant: "b" });
  const { id } = await card({ tenant: "a" });
  await owner.call("cards.comment", { id, body: "left out" });
  await owner.call("cards.block", { id, reason: "the end" });
  await watch.printed("the end");
  watch.interrupt();
  const { code, stdout } = await watch.ended;
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { kind: "created", task_id: id },
    { kind: "blocked", task_id: id },
  ]);
});

test("through a server, tail prints a card's past and then its present", async () => {
  const { start, card, owner, clock } = await createCli();
  const { id } = await card();
  const tail = start(["tail", id]);
  await tail.printed("created");
  // The stream gathers changes for a moment before it looks for more.
  await clock.elapse(0.02);
  await owner.call("cards.block", { id, reason: "live" });
  await tail.printed("live");
  tail.interrupt();
  expect((await tail.ended).stdout.match(/ created /g)).toHaveLength(1);
});

test("drain pauses, and returns when the last run in its scope has ended", async () => {
  const { start, muster, json, card, claim, owner } = await createCli({ server: false });
  await owner.call("lanes.add", { name: "people", kind: "manual" });
  const { id } = await card({ assignee: "people" });
  const worker = await claim(id);
  await claim((await card()).id);
  expect((await muster(["drain"])).code).toBe(2);

  const drain = start(["drain", "--lane", "people"]);
  await drain.printed("Waiting for 1 run");
  await worker.call("cards.complete", { id });
  expect(await drain.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Drained/) });
  expect((await json(["lanes", "show", "people"])).pause).not.toBeNull();
  expect((await json(["resume", "--lane", "people"])).lanes[0].pause).toBeNull();
});

test("a drain that runs out of time fails, and leaves the pause", async () => {
  const { start, json, card, claim, clock } = await createCli({ server: false });
  await claim((await card()).id);
  const drain = start(["drain", "--all", "--timeout", "1m"]);
  await clock.elapse(60);
  expect(await drain.ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/1 run under way/) });
  expect((await json(["status"])).pause).not.toBeNull();
});

test("log does not wait for a worker that will never come", async () => {
  const { muster, card, owner } = await createCli();
  const { id } = await card();
  await owner.call("cards.complete", { id });
  expect(await muster(["log", id, "--follow"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/has no log/) });
});
