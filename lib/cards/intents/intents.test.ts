import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

async function working() {
  const world = createWorld();
  const { id } = await world.card();
  return { world, id, worker: await world.claim(id) };
}

test("a retry learns what was done, what was only begun, and what is new", async () => {
  const { world, id, worker } = await working();
  await worker.call("intents.begin", { id, key: "mail" });
  await worker.call("intents.finish", { id, key: "mail", result: "message 7" });
  await worker.call("intents.begin", { id, key: "pay", description: "Pay invoice 42" });
  await world.owner.call("cards.reclaim", { id });
  await refused(worker.call("intents.finish", { id, key: "pay", result: "late" }), "unauthenticated");

  const retry = await world.claim(id);
  const { context } = await retry.call("cards.context", { id });
  expect(context).toMatch(
    /pay: begun in run 1, outcome unknown.*\n> Pay invoice 42\n\nmail: done.*\nResult:\n> message 7/,
  );
  expect(await retry.call("intents.begin", { id, key: "mail" })).toMatchObject({ state: "done", result: "message 7" });
  expect((await retry.call("intents.begin", { id, key: "pay" })).state).toBe("unknown");
  expect((await retry.call("intents.begin", { id, key: "ship" })).state).toBe("new");
});

test("of several that begin at once, one is told that it is new", async () => {
  const { id, worker } = await working();
  const answers = await Promise.all([1, 2, 3].map(() => worker.call("intents.begin", { id, key: "pay" })));
  expect(answers.map(({ state }) => state).sort()).toEqual(["new", "unknown", "unknown"]);
});

test("a result needs a beginning, and then stands", async () => {
  const { id, worker } = await working();
  const finish = (result: string) => worker.call("intents.finish", { id, key: "pay", result });
  await refused(finish("paid"), "not_found", "Begin it first");
  await worker.call("intents.begin", { id, key: "pay" });
  expect(await finish("paid")).toEqual(await finish("paid"));
  await refused(finish("not paid"), "conflict");
});

test("only the card's worker begins one, and only it or an orchestrator settles it", async () => {
  const { world, id, worker } = await working();
  const other = await world.claim((await world.card()).id);
  await refused(other.call("intents.begin", { id, key: "pay" }), "forbidden");
  await refused(worker.call("intents.begin", { id, key: "pay", run_id: other.runId }), "conflict");
  await worker.call("intents.begin", { id, key: "pay" });
  const paid = { id, key: "pay", result: "paid" };
  await refused(other.call("intents.finish", paid), "forbidden");
  await (await world.person("lead", "orchestrator")).call("intents.finish", paid);
  expect(await worker.call("intents.list", { id })).toMatchObject([{ result: "paid" }]);
});

test("the command succeeds only for a new intent", async () => {
  const cli = await createCli();
  const { id } = await cli.card();
  const env = { MUSTER_TOKEN: (await cli.claim(id)).token, MUSTER_CARD: id };
  const intent = (...words: string[]) => cli.muster(["intent", ...words], { env });
  expect(await intent("begin", "pay")).toMatchObject({ code: 0, stdout: "new\n" });
  expect(await intent("begin", "pay")).toMatchObject({ code: 4, stdout: "begun, outcome unknown\n" });
  await intent("done", "pay", "receipt", "7");
  expect(await intent("begin", "pay")).toMatchObject({ code: 3, stdout: "done: receipt 7\n" });
  expect((await intent("list")).stdout).toBe("pay  done: receipt 7\n");
});
