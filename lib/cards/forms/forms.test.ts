import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { createCli } from "@/lib/testing/cli";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

const BUG: Input<"forms.add"> = {
  name: "bug",
  board: "default",
  title: "Report a bug",
  lane: "desk",
  gates: ["tests"],
  fields: [
    { label: "Steps", type: "long_text", required: true },
    { label: "Where", type: "choices", options: ["Web", "Phone"] },
    { label: "Since", type: "date" },
    { label: "Link", type: "url" },
    { label: "How many", type: "number" },
  ],
};
const REPORT = { name: "bug", what: "Login fails", answers: { steps: "Click" } };

async function withForm() {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "desk", kind: "manual" });
  await world.owner.call("gates.add", { name: "tests", command: "true" });
  await world.owner.call("forms.add", BUG);
  return { ...world, min: await world.person("min", "member") };
}

test("answers become the body, and the form's lane and gates hold against a member", async () => {
  const { min } = await withForm();
  const answers = { steps: "```\n### Where", where: ["Phone", "Web"], how_many: 0 };
  const card = await min.call("forms.submit", { ...REPORT, answers });
  expect(card).toMatchObject({ title: "Login fails", assignee: "desk", status: "ready", gates: [{ name: "tests" }] });
  expect(card.body).toBe("### Steps\n\n> ```\n> ### Where\n\n### Where\n\n> - Web\n> - Phone\n\n### How many\n\n> 0");
  await expect(min.call("forms.submit", { ...REPORT, gates: [] } as never)).rejects.toMatchObject({ code: "invalid" });
  await expect(min.call("forms.update", { name: "bug", gates: [] })).rejects.toMatchObject({ code: "forbidden" });
  await expect(min.call("cards.assign", { id: card.id, assignee: "min" })).rejects.toMatchObject({ code: "forbidden" });
});

test.each([
  [{ steps: " " }, "answers.steps"],
  [{ where: ["Fax"] }, "answers.where"],
  [{ since: "2030-02-30" }, "answers.since"],
  [{ link: "javascript:alert(1)" }, "answers.link"],
  [{ how_many: "many" }, "answers.how_many"],
  [{ colour: "red" }, "answers"],
])("%j is refused, by its field", async (bad, field) => {
  const { min } = await withForm();
  const submitted = min.call("forms.submit", { ...REPORT, answers: { ...REPORT.answers, ...bad } });
  await expect(submitted).rejects.toMatchObject({ code: "invalid", details: { field } });
  expect((await min.call("requests.list", {})).items).toEqual([]);
});

test("a form that could not work is refused to the admin, and a removed gate's name is never run", async () => {
  const { owner } = await withForm();
  const change = (changes: object) => owner.call("forms.update", { name: "bug", ...changes });
  await expect(change({ lane: "nobody" })).rejects.toThrow('"nobody"');
  await expect(change({ gates: ["lint"] })).rejects.toThrow('no gate "lint"');
  await expect(change({ consequence: "standard" })).rejects.toThrow("needs a judge");
  await expect(change({ fields: [{ label: "A" }, { label: "a" }] })).rejects.toThrow("same key");
  expect(await change({ title: "Bugs" })).toMatchObject({ lane: "desk", gates: ["tests"], fields: { length: 5 } });
  await owner.call("gates.remove", { name: "tests", force: true });
  await expect(owner.call("forms.submit", REPORT)).rejects.toThrow("was removed");
});

test("a form on another board does not exist", async () => {
  const { owner, as } = await withForm();
  await owner.call("boards.create", { slug: "other" });
  const outsider = as((await owner.call("users.add", { name: "out", roles: ["admin"], boards: ["other"] })).token);
  expect(await outsider.call("forms.list", {})).toEqual([]);
  await expect(outsider.call("forms.submit", REPORT)).rejects.toMatchObject({ code: "not_found" });
  await expect(outsider.call("forms.remove", { name: "bug" })).rejects.toMatchObject({ code: "not_found" });
});

test("files sent ahead arrive with the card, once, and only for whoever sent them", async () => {
  const { min, owner, show, app, clock } = await withForm();
  const send = () => min.call("uploads.add", { filename: "shot.png" }, { upload: [Buffer.from("pixels")] });
  const report = { ...REPORT, uploads: [(await send()).id] };
  await expect(owner.call("forms.submit", report)).rejects.toMatchObject({ code: "not_found" });
  const [first, again] = await Promise.all([1, 2].map(() => min.call("forms.submit", report, { idempotencyKey: "k" })));
  expect(again?.id).toBe(first?.id);
  expect((await show(first?.id ?? "")).attachments).toMatchObject([{ filename: "shot.png", size: 6 }]);
  expect((await owner.call("boards.show", { board: "default" })).total).toBe(1);

  await send();
  clock.advance(15 * 86_400);
  const kept = [await send(), await send()];
  expect(readdirSync(app.home.path("uploads"))).toEqual(kept.map(({ id }) => String(id)));
});

test("a request is routed, asks its question and ends, all in plain words", async () => {
  const { min, owner, person, claim } = await withForm();
  const lead = await person("lead", "orchestrator");
  await owner.call("boards.update", { board: "default", policy: { default_assignee: "desk" } });
  const { id } = await min.call("requests.create", {
    board: "default",
    what: "A chart\nof sales",
    done_when: "I see it",
  });
  const mine = async () => (await min.call("requests.list", {})).items;
  expect(await mine()).toMatchObject([{ title: "A chart", state: "waiting", status: "triage" }]);
  expect((await lead.call("attention.list", {})).items).toMatchObject([{ kind: "triage", task_id: id }]);
  expect((await lead.call("requests.list", {})).items).toEqual([]);

  await expect(lead.call("cards.route", { id, assignee: "typo" })).rejects.toMatchObject({ code: "not_found" });
  expect(await lead.call("cards.route", { id, assignee: "desk" })).toMatchObject({ status: "ready" });
  await (await claim(id)).call("cards.block", { id, reason: "Which year?" });
  expect(await mine()).toMatchObject([{ state: "needs_you", question: "Which year?" }]);
  await min.call("cards.unblock", { id, reason: "2030" });
  await (await claim(id)).call("cards.complete", { id, summary: "Sales rose" });
  const [done] = await mine();
  expect(done).toMatchObject({ state: "done", result: "Sales rose" });
  expect(done?.history.map(({ words }) => words)).toContain("min let it go on: 2030");
});

test("what a command lane hands in is marked as output, and what a person makes of it is not", async () => {
  const world = createWorld();
  const min = await world.person("min", "member");
  await world.owner.call("lanes.add", { name: "lister", command: "true" });
  const { id } = await min.call("cards.create", { board: "default", title: "List", assignee: "lister" });
  const runner = await scriptedRunner(world);
  const run = await runner.next();
  await (await run.turn()).call("cards.complete", { id, summary: "__init__.py" });
  await runner.client.call("runner.beginChecks", run.ref);
  await run.settle();
  const mine = async () => (await min.call("requests.list", {})).items;
  expect(await mine()).toMatchObject([{ result: "__init__.py", result_is_output: true }]);
  await world.owner.call("cards.edit", { id, summary: "**One** file" });
  expect(await mine()).toMatchObject([{ result: "**One** file", result_is_output: false }]);
});

test("the CLI defines a form, fills it in, and routes a request", async () => {
  const { muster, json } = await createCli();
  const stdin = JSON.stringify([{ label: "Where", type: "choices", options: ["Web", "Phone"] }]);
  await json(["lanes", "add", "desk", "--kind", "manual"]);
  expect((await muster(["forms", "add", "bug", "--fields", "-"], { stdin })).stdout).toContain("/forms/bug");
  const card = await json(["forms", "submit", "bug", "It fails", "--answer", "where=Web", "--answer", "where=Phone"]);
  expect(card).toMatchObject({ status: "triage", body: expect.stringContaining("> - Web\n> - Phone") });
  expect(await json(["route", card.id, "desk"])).toMatchObject({ status: "ready", assignee: "desk" });
});

test("a request that is declined gives its reason whole", async () => {
  const { min, owner } = await withForm();
  const { id } = await min.call("forms.submit", REPORT);
  const reason = "We will not do this.\nAsk the help desk instead.";
  await owner.call("cards.archive", { id, reason });
  expect((await min.call("requests.list", {})).items).toMatchObject([{ state: "cancelled", reason }]);
});

test("a form on an archived board is found, says why its name is taken, and can be moved", async () => {
  const { owner } = createWorld();
  await owner.call("boards.create", { slug: "old" });
  await owner.call("forms.add", { name: "bug", board: "old", title: "Bug" });
  await owner.call("boards.archive", { board: "old" });
  expect(await owner.call("forms.list", {})).toEqual([]);
  expect(await owner.call("forms.list", { archived: true })).toMatchObject([{ name: "bug", archived: true }]);
  const again = owner.call("forms.add", { name: "bug", board: "default", title: "Bug" });
  await expect(again).rejects.toThrow('a form on the archived board "old"');
  await owner.call("forms.update", { name: "bug", board: "default" });
  expect(await owner.call("forms.list", {})).toMatchObject([{ name: "bug", archived: false }]);
});
