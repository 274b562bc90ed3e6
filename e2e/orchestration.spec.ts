import type { Page } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { expect, test } from "./support";

const press = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true }).click();

test("an admin names a model, accepts its plan, and verifies a swarm", async ({ muster, pageFor }) => {
  const server = await startModelServer();
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const dialog = page.getByRole("dialog");
  const command = "muster complete --summary Done";
  await muster.call("lanes.add", { name: "coder", command, description: "Writes code" });
  const { id } = await muster.addCard({ title: "Add an export", assignee: "coder", triage: true });
  const tasks = [
    { title: "Write the exporter", body: "As CSV.", assignee: "coder" },
    { title: "Document it", assignee: "coder", parents: [0] },
  ];
  server.reply({ json: { ok: true } }, { status: 429 }, { json: { rationale: "The docs need the code.", tasks } });

  try {
    await page.goto("/settings/models");
    await press(page, "Add a model");
    await dialog.getByLabel("Name").fill("planner");
    await dialog.getByLabel("Model id").fill("small");
    await dialog.getByLabel("Address").fill(server.url);
    await dialog.getByLabel("Output limit").fill("20000");
    await press(dialog, "Add");
    await press(page, "Test");
    await expect(page.getByText("planner answered (1,200 tokens, cost unknown)")).toBeVisible();
    expect(server.requests[0]?.body.max_tokens).toBe(20_000);

    await page.goto(`/boards/default/cards/${id}`);
    await press(page, "Decompose");
    await expect(page.getByText("is rate-limited")).toBeVisible();
    await press(page, "Decompose");
    await expect(page.getByText("Accepting creates 2 cards and starts 1.")).toBeVisible();
  } finally {
    await server.close();
  }
  expect(await muster.json(["list"])).toMatchObject([{ status: "triage" }]);
  await press(page, "Accept");
  await expect.poll(() => muster.status(id)).toBe("done");

  await page.goto("/boards/default");
  await press(page, "Swarm");
  await dialog.getByLabel("Goal").fill("Pick a queue");
  for (const label of ["Worker 1", "Worker 2", "Synthesizer"]) {
    await dialog.getByLabel(label, { exact: true }).selectOption("coder");
  }
  await dialog.getByLabel("Verifier", { exact: true }).selectOption("chief");
  await dialog.getByLabel("Task 1").fill("Try Kafka");
  await dialog.getByLabel("Task 2").fill("Try NATS");
  await press(dialog, "Preview");
  await expect(dialog.getByText("starts when a slot is free")).toHaveCount(2);
  expect(await muster.json(["list"])).toHaveLength(3);
  await press(dialog, "Start the swarm");
  const done = async () => (await muster.json(["list", "--status", "done"])).length;
  await expect.poll(done).toBe(5);

  const [check] = await muster.json(["list", "--assignee", "chief"]);
  const give = async (verdict: string) => {
    await page.goto(`/boards/default/cards/${check.id}`);
    await press(page, "Claim");
    await press(dialog, "Claim");
    await press(page, "Complete");
    await dialog.getByLabel(verdict, { exact: true }).check();
    await dialog.getByLabel("What you found").fill("Neither was measured");
    await press(dialog, "Complete");
  };
  await give("Fail");
  await expect.poll(() => muster.status(check.id)).toBe("blocked");
  expect(await done()).toBe(5);
  await muster.call("cards.unblock", { id: check.id });
  await give("Pass");
  await expect.poll(done).toBe(7);
});

test("the built CLI loads its YAML parser and its model SDKs, with no server up", async ({ install }) => {
  const graph = await install.json(["graph", "-"], { input: "- title: First\n- title: Second\n  parents: ['#1']" });
  expect(graph.cards).toMatchObject([{ outlook: "unassigned" }, { outlook: "waits" }]);

  const server = await startModelServer();
  try {
    for (const api of ["openai", "anthropic"]) {
      server.reply({ json: { ok: true } });
      await install.json(["models", "add", api, "--api", api, "--model", "small", "--base-url", server.url]);
      expect((await install.json(["models", "test", api])).usage.output_tokens).toBe(200);
    }
  } finally {
    await server.close();
  }
});
