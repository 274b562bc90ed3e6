import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { scriptedRunner } from "@/lib/testing/scripted-runner";

test("budgets are set, shown and raised", async () => {
  const world = await createCli();
  const { json, muster } = world;
  const printed = async (...argv: string[]) => (await muster(argv)).stdout;
  await json(["lanes", "add", "builder", "--command", "true", "--daily-runs", "9", "--daily-usd", "2.5"]);
  expect(await printed("lanes", "set", "builder", "--daily-runs", "none")).toMatch(/daily usd: +\$2.50\n?$/);
  const { policy } = await json(["boards", "set", "--idle-limit", "4", "--daily-tokens", "9000000000"]);
  expect(policy).toMatchObject({ no_progress_limit: 4, daily_tokens: 9e9 });
  expect((await muster(["boards", "set", "--daily-usd", "lots"])).stderr).toContain("an amount above zero");

  const { id } = await json(["create", "Count", "--assignee", "builder", "--max-tokens", "100"]);
  const runner = await scriptedRunner(world);
  const run = await runner.next();
  await runner.client.call("runner.usage", { ...run.ref, input_tokens: 90 });
  expect(await printed("usage", id)).toMatch(/Used: 90 tokens, cost unknown.*Tokens +90 of 100/s);
  expect(await printed("grant", id, "--tokens", "50")).toContain("is running");
  expect(await printed("usage", id)).toMatch(/Tokens +90 of 150/);

  for (const input_tokens of [2e9, 2e9]) await runner.client.call("runner.usage", { ...run.ref, input_tokens });
  expect(await printed("usage")).toMatch(/default +4,000,000,090 tokens, cost unknown/);
});
