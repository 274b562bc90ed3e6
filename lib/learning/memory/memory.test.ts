import { expect, test } from "vitest";
import { createLearning } from "@/lib/testing/patches/learning";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";

test("approved memory reaches later workers, and a tenant's only that tenant's", async () => {
  const world = await createLearning();
  const { owner } = world;
  await world.approve(await world.propose("memory:style", "Write plainly."));
  await world.propose("memory:draft", "Not approved.");
  const { id, hash, patches } = await world.proposing({ "memory:billing": "Pays in euros." }, { tenant: "acme" });
  await world.reviewer.call("cards.approve", { id, hash });

  await owner.call("lanes.add", { name: "writer", command: "true" });
  const runner = await scriptedRunner(world);
  for (const tenant of ["acme", "Acme", "../acme", undefined]) {
    await world.card({ assignee: "writer", tenant });
    const run = await runner.next();
    const worker = await run.turn();
    expect(worker.context).toContain("Write plainly.");
    expect(worker.context).not.toContain("Not approved.");
    const ways = [
      worker.context,
      await worker.call("memory.list", {}),
      await worker.call("cards.context", { id }),
      await worker.call("cards.show", { id }),
      await worker.call("patches.readTarget", { board: "default", target: "memory:billing" }),
    ];
    expect(ways.map((way) => JSON.stringify(way).includes("euros"))).toEqual(ways.map(() => tenant === "acme"));
    if (tenant !== "acme") {
      await refused(worker.call("memory.list", { tenant: "acme" }), "forbidden");
      await refused(worker.call("patches.show", { patch: patches[0].id }), "not_found");
    }
    await worker.call("cards.complete", { id: run.cardId, summary: "Done" });
    await run.settle();
    await run.release();
  }
});

test("a tenant's token reads neither another's memory nor the server's config", async () => {
  const world = await createLearning();
  const input = { board: "default", tenant: "acme", target: "memory:billing", content: "Euros.", reason: "Why" };
  await world.approve(await world.owner.call("patches.propose", input));
  await world.person("guest", "member");
  const guest = world.as((await world.owner.call("tokens.create", { person: "guest", tenant: "globex" })).token);
  expect((await guest.call("memory.list", {})).items).toEqual([]);
  expect((await guest.call("patches.list", {})).items).toEqual([]);
  await refused(guest.call("patches.readTarget", { board: "default", target: "config:app/a" }), "not_found");
});
