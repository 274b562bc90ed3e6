import { expect, test } from "vitest";
import { sampleJobOf } from "@/lib/model/sample";
import { createFleet } from "@/lib/testing/workers/fleet";

test("the sample's fix lands, and removing the sample calls off a landing and forgets its repository", async () => {
  const fleet = createFleet();
  const { owner } = fleet;
  const reviewer = await fleet.person("rev", "reviewer");
  await owner.call("sample.add", {});
  await owner.call("lanes.update", { name: "sample-developer", command: "muster sample work --pace 0" });
  const cards = await owner.call("cards.list", { board: "sample", status: "ready" });
  const fix = cards.find((card) => sampleJobOf(card) === "fixShipping");
  for (const { id } of cards.filter((card) => card !== fix)) await owner.call("cards.archive", { id });
  const { stop } = await fleet.dispatch();
  await fleet.reaches(fix.id, "review");
  const { id } = fix;

  expect(await reviewer.call("cards.approve", { id, merge: true })).toMatchObject({ landing: "landed" });
  const revert = await reviewer.call("cards.revert", { id });
  await fleet.reaches(revert.id, "review");
  await reviewer.call("cards.approve", { id: revert.id });
  await stop();
  await reviewer.call("cards.land", { id: revert.id, wait: false });

  await owner.call("sample.remove", {});
  expect(await fleet.app.database.read((db) => db.landing.findMany())).toMatchObject([
    { status: "landed" },
    { status: "cancelled" },
  ]);
  expect(await owner.call("repos.list", {})).toEqual([]);
});
