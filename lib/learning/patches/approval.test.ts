import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BETTER, createLearning, put, SKILL, textAt } from "@/lib/testing/patches/learning";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { finishWrites } from ".";

test("nothing but a person's approval of the hand-off that they read writes a patch", async () => {
  const world = await createLearning();
  const { owner, reviewer, skillPath } = world;
  const runner = await scriptedRunner(world);
  await owner.call("lanes.add", { name: "critic", command: "true", roles: ["reviewer"] });
  const { id } = await world.card();
  const worker = await world.claim(id);
  await world.propose("skill:deploy", BETTER, worker);
  await worker.call("cards.requestReview", { id, summary: "Learned", reviewer: "critic" });
  const { handoffs, patches, why } = await world.show(id);
  const { hash } = handoffs[0];
  expect(why.command).toBe(`muster approve ${id} --hash HASH`);
  expect(patches[0].diff).toContain("-Run make.\n+Run make check.");
  expect(await world.status(id)).toBe("review");
  expect(await runner.claimedIds()).toEqual([]);

  await refused(owner.call("cards.approve", { id, hash }), "forbidden");
  await refused(owner.call("cards.complete", { id }), "forbidden");
  const viaCli = await world.muster(["patches", "approve", `${patches[0].id}`, "--hash", patches[0].hash]);
  expect(viaCli.code).toBe(1);
  await refused(reviewer.call("cards.complete", { id }), "conflict", "Read the diff");
  await refused(reviewer.call("cards.approve", { id }), "conflict", "Read the diff");
  await refused(reviewer.call("cards.approve", { id, hash, seen: { title: "Another" } }), "conflict", "its title was");
  await refused(world.approve({ ...patches[0], hash: "0000000" }), "conflict", "not the hash");
  const bulk = reviewer.call("review.decide", { decision: "approve", items: [{ id, hash }] });
  await refused(bulk, "conflict", "changes a skill");

  await owner.call("cards.assign", { id, assignee: "critic" });
  const agent = await (await runner.next()).turn();
  await refused(agent.call("cards.approve", { id, hash }), "forbidden", "only a person");
  await refused(agent.call("cards.complete", { id }), "forbidden", "only a person");
  await refused(world.approve(patches[0], agent), "forbidden", "Only a person");
  await refused(world.propose("memory:late", "Behind the hash", agent), "forbidden", "reviewing run");
  expect(textAt(skillPath)).toBe(SKILL);

  await world.approve(patches[0]);
  expect(textAt(skillPath)).toBe(BETTER);
});

test("a card that is sent back shows its next worker the patch, and a rejection drops it", async () => {
  const world = await createLearning();
  const { id, hash } = await world.proposing({ "skill:deploy": BETTER });
  await world.reviewer.call("cards.requestChanges", { id, reason: "Say why" });
  const worker = await world.claim(id);
  expect((await worker.call("cards.context", { id })).context).toContain("to skill:deploy, is open");
  await world.propose("skill:deploy", `${BETTER}It is safer.\n`, worker);
  await worker.call("cards.complete", { id, summary: "Learned" });
  await refused(world.reviewer.call("cards.approve", { id, hash }), "conflict", "newer hand-off");

  await world.reviewer.call("cards.reject", { id });
  const { patches } = await world.show(id);
  expect(patches).toMatchObject([{ status: "dropped" }]);
  await refused(world.approve(patches[0]), "conflict", "dropped");
  expect(textAt(world.skillPath)).toBe(SKILL);
});

test("nobody approves their own patch", async () => {
  const world = await createLearning();
  await refused(world.approve(await world.propose("memory:a", "A", world.reviewer)), "forbidden", "another reviewer");
});

test("a card's patches are written all or none", async () => {
  const world = await createLearning();
  const config = join(world.folder, "app.ini");
  put(config, "port=1\n");
  const { id, hash } = await world.proposing({ "skill:deploy": BETTER, "config:app/app.ini": "port=2\n" });
  const approve = () => world.reviewer.call("cards.approve", { id, hash });
  const state = async () => [textAt(world.skillPath), textAt(config), await world.status(id)];

  put(config, "port=9\n");
  await refused(approve(), "conflict", "has changed since");
  expect(await state()).toEqual([SKILL, "port=9\n", "review"]);

  // A fault that shows only once the first file has been written.
  put(config, "port=1\n");
  mkdirSync(join(world.folder, ".app.ini.muster-draft"));
  await refused(approve(), "conflict", "could not be written");
  expect(await state()).toEqual([SKILL, "port=1\n", "review"]);

  rmdirSync(join(world.folder, ".app.ini.muster-draft"));
  await approve();
  expect(await state()).toEqual([BETTER, "port=2\n", "done"]);
});

test("a revert puts back the very bytes, or removes a new file, unless the file has changed since", async () => {
  const { propose, approve, reviewer, owner, skillPath, folder } = await createLearning();
  const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  put(skillPath, windows(SKILL));
  const { id: patch } = await approve(await propose("skill:deploy", BETTER));
  expect(textAt(skillPath)).toBe(windows(BETTER));
  await refused(owner.call("patches.revert", { patch }), "forbidden");
  const later = await approve(await propose("skill:deploy", `${BETTER}More.\n`));
  await refused(reviewer.call("patches.revert", { patch }), "conflict", "later change first");
  await reviewer.call("patches.revert", { patch: later.id });
  expect(await reviewer.call("patches.revert", { patch })).toMatchObject({ reverted_by: "checker" });
  expect(textAt(skillPath)).toBe(windows(SKILL));

  const made = await approve(await propose("config:app/etc/new.ini", "a=1\n"));
  expect(textAt(join(folder, "etc/new.ini"))).toBe("a=1\n");
  await reviewer.call("patches.revert", { patch: made.id });
  expect(textAt(join(folder, "etc/new.ini"))).toBeNull();
});

test.each([SKILL, BETTER])("an approval that a crash cut short is finished (%#)", async (onDisk) => {
  const { app, owner, propose, skillPath } = await createLearning();
  const { id } = await propose("skill:deploy", BETTER);
  await app.database.write((db) => db.patch.updateMany({ data: { status: "applying", decidedBy: "checker" } }));
  put(skillPath, onDisk);
  await finishWrites(app);
  expect(textAt(skillPath)).toBe(BETTER);
  expect(await owner.call("patches.show", { patch: id })).toMatchObject({ status: "applied" });
});
