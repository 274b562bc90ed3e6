import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

const SWARM = {
  board: "default",
  goal: "Compare the queues",
  workers: [
    { assignee: "a", title: "Kafka" },
    { assignee: "b", title: "NATS" },
  ],
  verifier: "v",
  synthesizer: "s",
};

test.each([
  ["pass", "done", "ready"],
  ["fail", "blocked", "todo"],
])("a verdict of %s leaves the verifier %s and the synthesizer %s", async (gate, verifier, synthesizer) => {
  const { owner, claim, status } = createWorld();
  const swarm = await owner.call("cards.swarm", SWARM);
  const id = swarm.verifier_id as string;
  for (const worker of swarm.worker_ids) {
    expect(await status(id)).toBe("todo");
    await owner.call("cards.complete", { id: worker, summary: "Measured" });
  }

  await (await claim(id)).call("cards.complete", { id, summary: "Checked", metadata: { gate } });

  expect([await status(id), await status(swarm.synthesizer_id as string)]).toEqual([verifier, synthesizer]);
});

test("a worker's swarm keeps its checks and tenant, and nothing in it is born done", async () => {
  const { owner, card, claim } = createWorld();
  const worker = await claim((await card({ review: true, tenant: "acme" })).id);

  const { root_id } = await worker.call("cards.swarm", SWARM);

  const made = (await owner.call("cards.list", { board: "default", sort: "created" })).slice(1);
  expect(made.map((one) => one.status)).toEqual(["todo", "ready", "ready", "todo", "todo"]);
  expect(made[0]).toMatchObject({ id: root_id, reference: true });
  for (const one of made) expect(one).toMatchObject({ review: true, tenant: "acme", skills: [] });
  for (const one of made.slice(1)) expect(one.body).toMatch(new RegExp(`${SWARM.goal}[^]*${root_id}`));
});

test("the CLI takes Hermes' flags, previews, and makes one swarm for one key", async () => {
  const { json, muster, owner, card, show } = await createCli();
  const argv = ["swarm", "Goal", "--worker", "a:Read:web,pdf", "--verifier", "v", "--synthesizer", "s"];
  expect(await json([...argv, "--dry-run"])).toMatchObject({ root_id: null, unknown_assignees: ["a", "v", "s"] });
  expect(await json(["list"])).toEqual([]);

  const first = await json([...argv, "--idempotency-key", "k"]);
  const again = await json([...argv, "--idempotency-key", "k"]);

  expect(Object.keys(first).slice(0, 4)).toEqual(["root_id", "worker_ids", "verifier_id", "synthesizer_id"]);
  expect(Object.values(again).slice(0, 4)).toEqual(Object.values(first).slice(0, 4));
  expect(await json(["list"])).toHaveLength(4);
  expect((await show(first.worker_ids[0])).task.skills).toEqual(["web", "pdf"]);
  expect((await muster([...argv, "--worker", "untitled"])).code).toBe(2);
  await card({ idempotency_key: "plain" });
  await refused(owner.call("cards.swarm", { ...SWARM, idempotency_key: "plain" }), "conflict", "not a swarm");
});
