import { expect, test } from "vitest";
import { BETTER, createLearning, put } from "@/lib/testing/patches/learning";
import { scriptedRunner } from "@/lib/testing/scripted-runner";

type Fate = "approved" | "sent back" | "rejected" | "passes its gate" | "fails its gate" | "unchecked";

async function setUp() {
  const world = await createLearning();
  const { owner, reviewer } = world;
  await owner.call("lanes.add", { name: "writer", command: "true" });
  const runner = await scriptedRunner(world);

  async function work(fate: Fate) {
    const gated = fate.endsWith("gate");
    const review = !gated && fate !== "unchecked";
    const { id } = await world.card({
      assignee: "writer",
      skills: ["deploy"],
      gates: gated ? ["make"] : [],
    });
    const run = await runner.next();
    await (await run.turn()).call(review ? "cards.requestReview" : "cards.complete", { id, summary: "Done" });
    const { gates } = await runner.client.call("runner.beginChecks", run.ref);
    const ran = { exit_code: fate === "fails its gate" ? 1 : 0, timed_out: false, duration_ms: 1, output: "" };
    const results = gates.map(({ name, command }) => ({ name, command, ...ran }));
    await runner.client.call("runner.settle", { ...run.ref, artifacts: [], gates: results });
    if (fate === "approved") await reviewer.call("cards.approve", { id });
    if (fate === "rejected") await reviewer.call("cards.reject", { id });
    if (fate === "sent back") await reviewer.call("cards.requestChanges", { id, reason: "No" });
    if (fate === "sent back" || fate === "fails its gate") await owner.call("cards.archive", { id });
    await run.release();
  }
  return {
    ...world,
    async cards(...fates: Fate[]) {
      for (const fate of fates) await work(fate);
    },
    skill: async () => (await owner.call("skills.list", {}))[0],
    alerts: () => world.app.database.read((db) => db.attention.count({ where: { openKey: "skill:deploy" } })),
  };
}

test("a version that does worse is flagged until it is reverted, and use alone changes nothing", async () => {
  const { cards, skill, alerts, propose, approve, reviewer, app, muster } = await setUp();
  await cards("approved", "approved", "approved", "passes its gate", "passes its gate", "unchecked");
  // A version that no card used must not hide the record before it.
  await approve(await propose("skill:deploy", `${BETTER}Briefly.\n`));
  const { id: patch } = await approve(await propose("skill:deploy", BETTER));
  await cards("fails its gate", "fails its gate", "sent back", "rejected", "unchecked");
  expect(await skill()).toMatchObject({ flagged: false });
  await cards("sent back");
  expect(await skill()).toMatchObject({
    flagged: true,
    versions: [
      { patch, outcomes: { passed: 0, failed_check: 2, changes_requested: 2, rejected: 1, unknown: 1 } },
      { comparison: "unknown" },
      { outcomes: { passed: 5, unknown: 1 } },
    ],
  });
  expect(await alerts()).toBe(1);

  await app.database.write(async (db) => {
    const { id: _id, ...last } = await db.skillTrial.findFirstOrThrow({ orderBy: { id: "desc" } });
    const data = Array.from({ length: 250 }, (_, at) => ({ ...last, cardId: `t_${at}`, outcome: null }));
    await db.skillTrial.createMany({ data });
  });
  const { stdout } = await muster(["skills", "show", "deploy"]);
  expect(stdout).toContain("0 of 5 cards passed first time, against 5 of 5 before the change (p = 0.004)");
  expect(stdout).toContain(`muster patches revert ${patch}`);

  await reviewer.call("patches.revert", { patch });
  expect([(await skill()).flagged, await alerts()]).toEqual([false, 0]);
});

test("a version that is edited by hand is judged too, and a person can keep it", async () => {
  const { cards, skill, alerts, reviewer, skillPath } = await setUp();
  await cards(...Array<Fate>(5).fill("approved"));
  put(skillPath, BETTER);
  await cards(...Array<Fate>(5).fill("rejected"));
  const { flagged, versions } = await skill();
  expect(flagged).toBe(true);
  await reviewer.call("skills.keep", { name: "deploy", version: versions[0].hash });
  expect([(await skill()).flagged, await alerts()]).toEqual([false, 0]);
});
