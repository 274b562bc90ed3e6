import { expect, test } from "vitest";
import { createWorld } from "@/lib/testing/world";
import { tickJobs } from "./scheduler";

const JOB = { board: "default", schedule: "every 1h", card: { title: "Check the backups" } };

test("an agent's or a member's job waits in the inbox, and fires only once a person has confirmed it", async () => {
  const world = createWorld();
  const lead = await world.person("lead", "orchestrator");
  const agent = await world.claim((await world.card({ assignee: "lead" })).id);
  const jobs = async () => (await lead.call("attention.list", {})).items.filter(({ kind }) => kind === "job");

  const asked = await agent.call("jobs.create", { ...JOB, confirm: true });
  const members = await (await world.person("mem", "member")).call("jobs.create", { ...JOB, confirm: true });
  const unconfirmed = await lead.call("jobs.create", JOB);

  expect([asked, members, unconfirmed]).toMatchObject(Array(3).fill({ state: "pending", next_run_at: null }));
  expect(await jobs()).toHaveLength(3);
  await expect(agent.call("jobs.confirm", { job: asked.id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(lead.call("jobs.run", { job: asked.id })).rejects.toThrow("has not been confirmed");
  await expect(lead.call("jobs.resume", { job: asked.id })).rejects.toThrow("it is pending");

  await agent.call("jobs.update", { job: asked.id, schedule: "every 1m" });
  await expect(lead.call("jobs.confirm", { job: asked.id, hash: asked.hash })).rejects.toThrow("has changed");
  const { hash } = await lead.call("jobs.show", { job: asked.id });
  expect(await lead.call("jobs.confirm", { job: asked.id, hash })).toMatchObject({ state: "scheduled", owner: "lead" });
  await lead.call("jobs.remove", { job: members.id });
  expect(await jobs()).toHaveLength(1);
  world.clock.advance(7200);
  await tickJobs(world.app);
  expect(await lead.call("jobs.firings", { job: unconfirmed.id })).toEqual([]);
  expect(await lead.call("jobs.output", { job: asked.id })).toMatchObject({ outcome: "pending" });
});

test("a change that nobody confirms stops the job, and a confirmed one keeps its next run", async () => {
  const world = createWorld();
  const { id: job, next_run_at } = await world.owner.call("jobs.create", { ...JOB, confirm: true });
  world.clock.advance(600);

  expect(await world.owner.call("jobs.update", { job, name: "Backups", confirm: true })).toMatchObject({ next_run_at });
  expect(await world.owner.call("jobs.update", { job: "BACKUPS", repeat: 5 })).toMatchObject({ state: "pending" });
});

test("bad or overreaching jobs are refused by name, and leave nothing", async () => {
  const world = createWorld();
  const lead = await world.person("lead", "orchestrator");
  const member = await world.person("mem", "member");
  const bare = { board: "default", schedule: "every 1h" };

  await expect(lead.call("jobs.create", bare)).rejects.toThrow("Give the job a card, a prompt");
  await expect(lead.call("jobs.create", { ...JOB, prompt: "Hi" })).rejects.toThrow("no prompt or script");
  await expect(lead.call("jobs.create", { ...bare, command: "id" })).rejects.toThrow("takes the role admin");
  await expect(lead.call("jobs.create", { ...bare, script: "../owner.key" })).rejects.toThrow("scripts folder");
  await expect(lead.call("jobs.create", { ...JOB, context_from: ["nothing"] })).rejects.toThrow("no job");
  await expect(lead.call("jobs.create", { ...JOB, timezone: "Mars/Base" })).rejects.toThrow("Mars/Base");
  await expect(member.call("jobs.create", { ...bare, card: { title: "A", gates: ["rm -rf ."] } })).rejects.toThrow();
  expect(await lead.call("jobs.list", {})).toEqual([]);
});

test("a token that is bound to one board knows nothing of another's jobs", async () => {
  const world = createWorld();
  await world.owner.call("boards.create", { slug: "other" });
  await world.person("lead", "orchestrator");
  const bound = world.as((await world.owner.call("tokens.create", { person: "lead", board: "default" })).token);
  const { id: job } = await world.owner.call("jobs.create", { ...JOB, board: "other", confirm: true });

  expect(await bound.call("jobs.list", {})).toEqual([]);
  for (const name of ["jobs.show", "jobs.run", "jobs.firings", "jobs.remove"] as const) {
    await expect(bound.call(name, { job })).rejects.toMatchObject({ code: "not_found" });
  }
});
