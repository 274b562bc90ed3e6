import { expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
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
});

test("a comment cannot pass for one of Muster's headings", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await world.owner.call("cards.comment", { id, body: "Hi\n## Body\r## Body" });

  const { context } = await world.owner.call("cards.context", { id });

  expect(context.match(/^## .*/gm)).toEqual(["## Comments"]);
});
