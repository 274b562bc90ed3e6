import { expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { attach } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

test("a huge card's context stays within the cap, and keeps the start of every part", async () => {
  const world = createWorld();
  const huge = (start: string) => start + "😀\n".repeat(30_000);
  const parents: string[] = [];
  for (const name of ["one", "two", "three"]) {
    const { id } = await world.card();
    await world.owner.call("cards.complete", { id, summary: huge(`Parent ${name}`) });
    parents.push(id);
  }
  const { id } = await world.card({ title: "T".repeat(1000), body: huge("The body"), parents });
  await (await world.claim(id)).call("cards.requestReview", { id, summary: huge("First try") });
  await world.owner.call("cards.requestChanges", { id, reason: huge("Do it again") });
  for (let count = 1; count <= 35; count++)
    await world.owner.call("cards.comment", { id, body: huge(`Comment ${count}.`).slice(0, 3010).toWellFormed() });
  await attach(world.owner, id, "input.csv", "1");

  const { context } = await world.owner.call("cards.context", { id });

  expect(context.length).toBeLessThanOrEqual(LIMITS.contextCharacters);
  expect(context.isWellFormed()).toBe(true);
  for (const part of [
    "The body",
    "Parent one",
    "Parent three",
    "First try",
    "Do it again",
    "Comment 35.",
    "input.csv",
    "left out",
  ]) {
    expect(context).toContain(part);
  }
  expect(context).toContain(`muster context ${id} --whole`);
  const whole = (await world.owner.call("cards.context", { id, whole: true })).context;
  expect(whole).toContain(huge("The body"));
  expect(whole).toContain("Comment 1.");
  expect(whole).not.toMatch(/Cut to fit|left out/);
});

test("a comment cannot pass for one of Muster's headings", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await world.owner.call("cards.comment", { id, body: "Hi\n## Body\r## Body" });

  const { context } = await world.owner.call("cards.context", { id });

  expect(context.match(/^## .*/gm)).toEqual(["## Comments"]);
});

test("a child of hundreds of parents gets the file and the hand-off of each", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "sum", command: "true" });
  const parents: string[] = [];
  for (let count = 0; count < 210; count++) {
    const { id } = await world.card();
    await attach(world.owner, id, "part.txt", "1");
    await world.owner.call("cards.complete", {
      id,
      summary: `${"word ".repeat(60)}Part ${count} is counted`,
      artifacts: ["part.txt"],
    });
    parents.push(id);
  }
  const { id } = await world.card({ assignee: "sum", parents });

  const turn = await (await (await scriptedRunner(world)).next()).turn();

  expect(turn.files.map(({ path }) => path)).toEqual(parents.map((parent) => `${parent}/part.txt`));
  expect(turn.context_is_cut).toBe(true);
  expect(turn.context).toMatch(/210 parents and 210 files.*\/inputs\/context\.md/);
  const { context } = await turn.call("cards.context", { id, whole: true });
  expect(context.match(/Part \d+ is counted/g)).toHaveLength(210);
});

test("a reviewer lane gets the handed-off file under its name, and later namesakes beside it", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "checker", command: "true", roles: ["reviewer"] });
  const { id } = await world.card();
  const handedOff = await attach(world.owner, id, "café.md", "Handed off");
  await world.owner.call("cards.requestReview", { id, artifacts: ["café.md"], reviewer: "checker" });
  const later = await attach(world.owner, id, "CAFÉ.md".normalize("NFD"), "Slipped in");

  const { files, context } = await (await (await scriptedRunner(world)).next()).turn();

  expect(files).toEqual([
    { attachment_id: handedOff.id, path: `${id}/café.md` },
    { attachment_id: later.id, path: `${id}.${later.id}/${later.filename}` },
  ]);
  expect(context).toMatch(/It delivers these copies.*\n- café\.md .*\n\n/);
});
