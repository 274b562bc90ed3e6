import { expect, onTestFinished, test } from "vitest";
import { page, serveSite } from "@/lib/testing/doc-watch/site";
import { BETTER, put, SKILL, textAt } from "@/lib/testing/patches/learning";
import { createFleet } from "@/lib/testing/workers/fleet";

test("a released page's worker proposes a patch, which reaches a later worker once a person approves", async () => {
  const fleet = createFleet();
  const { owner } = fleet;
  const skillPath = fleet.app.home.path("skills/deploy/SKILL.md");
  put(skillPath, SKILL);
  const site = await serveSite({ "/docs/": page("<p>Run make check.</p>") });
  onTestFinished(site.close);
  await owner.call("network.update", { add: [site.host] });
  await fleet.lane(
    "reader",
    `muster propose skill:deploy --show | sed 's/make/make check/' > new.md &&
     muster propose skill:deploy --file new.md --reason "The page says so" && muster complete --summary Read`,
  );
  await fleet.lane("builder", 'cat > "$SHARED/prompt"', { finish_on_exit: true });
  const { scan } = await owner.call("docs.scan", { board: "default", url: `${site.origin}/docs/`, assignee: "reader" });
  await owner.call("docs.work", { scan: scan.id });
  const [{ id }] = (await owner.call("docs.held", {})).items;
  const reviewer = await fleet.person("checker", "reviewer");
  await reviewer.call("docs.decide", { decision: "release", ids: [id] });
  const later = await fleet.card({ assignee: "builder", skills: ["deploy"], parents: [id] });
  await fleet.dispatch();
  await fleet.released(id);

  const { task, handoffs } = await fleet.show(id);
  expect([task.status, textAt(skillPath)]).toEqual(["review", SKILL]);
  await reviewer.call("cards.approve", { id, hash: handoffs[0].hash });
  await fleet.released(later.id);
  expect(fleet.read("prompt")).toContain(BETTER.trim());
});

test("/learn in a conversation ends in a proposal for the inbox, and workers are told of the new skill", async () => {
  const fleet = createFleet();
  await fleet.lane("aide", "muster propose skill:deploy --file - --reason 'You said so' <<END\n$LESSON\nEND", {
    env: { LESSON: SKILL.trim() },
  });
  await fleet.lane("builder", '{ cat; muster skills load deploy; } > "$SHARED/prompt"', { finish_on_exit: true });
  const me = await fleet.person("lead", "admin");
  const { id: conversation } = await me.call("conversations.create", { board: "default", lane: "aide" });
  await me.call("conversations.send", { conversation, text: "/learn we deploy with make" });
  await fleet.dispatch();
  const patch = await fleet.until(async () => (await me.call("patches.list", {})).items[0]);
  expect(patch).toMatchObject({ conversation, status: "open" });
  const inbox = async () => JSON.stringify(await me.call("attention.list", {}));
  expect(await inbox()).toContain("proposes a change to skill:deploy");

  await me.call("patches.approve", { patch: patch.id, hash: patch.hash });
  expect(await inbox()).not.toContain("skill:deploy");
  const [run] = await fleet.released((await fleet.card({ assignee: "builder" })).id);
  expect(fleet.read("prompt")).toMatch(/- deploy: Ship it.*Run make\./s);
  expect(await me.call("runs.skills", { run_id: run.id })).toMatchObject([{ skill: "deploy" }]);
});
