import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { brokenInvariants } from "@/lib/testing/invariants";
import { createWorld, tempFolder } from "@/lib/testing/world";
import { peerFile } from "./support/peers";
import { startScriptedModel } from "./support/scripted-model";
import { writeFiles } from "./support/stage";

const run = promisify(execFile);

test("imports a home that Hermes has just written, and shows its cards as Hermes does", async () => {
  const home = tempFolder();
  // These verbs need no model. It forwards nothing, so as a proxy it keeps Hermes on this machine.
  const model = await startScriptedModel(() => ({ text: "Unused" }));
  const proxy = new URL(model.url).origin;
  const offline = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, HERMES_DISABLE_LAZY_INSTALLS: "1" };
  const env = { PATH: process.env.PATH, HOME: home, TIRITH_ENABLED: "false", ...offline };
  const hermes = async (...args: string[]) =>
    (await run(peerFile("hermes", "bin/hermes"), args, { env, cwd: home })).stdout;
  const kanban = async (...args: string[]) => JSON.parse(await hermes("kanban", ...args, "--json"));
  onTestFinished(model.close);
  writeFiles(home, { "prices.csv": "seed,3\n", ".hermes/config.yaml": "timezone: Europe/Berlin\n" });

  const { id: parent } = await kanban("create", "Survey suppliers", "--assignee", "default", "--body", "Größe");
  const { id: child } = await kanban("create", "Order seeds", "--assignee", "default", "--parent", parent);
  await hermes("kanban", "attach", parent, "prices.csv");
  await hermes("kanban", "claim", parent);
  await hermes("kanban", "complete", parent, "--summary", "Three found.", "--metadata", '{"sources": 3}');
  await hermes("kanban", "block", child, "Which one?");
  await hermes("cron", "create", "0 9 * * 1", "Sum up the week", "--name", "Digest");

  const world = createWorld();
  const report = await world.owner.call("import.hermes", { path: join(home, ".hermes") });

  expect(report).toMatchObject({ complete: true, jobs: [{ name: "Digest", state: "added" }] });
  expect(await world.owner.call("cards.list", { board: "default" })).toMatchObject(await kanban("list"));
  for (const id of [parent, child]) expect(await world.show(id)).toMatchObject(await kanban("show", id));
  expect((await world.show(parent)).attachments).toMatchObject([{ filename: "prices.csv", size: 7 }]);
  expect((await world.show(child)).task.hold?.reason).toBe("Which one?");
  expect(await world.owner.call("jobs.show", { job: "Digest" })).toMatchObject({
    state: "pending",
    schedule: "0 9 * * 1",
    timezone: "Europe/Berlin",
    prompt: "Sum up the week",
  });
  expect(brokenInvariants(world.app.home)).toEqual([]);
});
