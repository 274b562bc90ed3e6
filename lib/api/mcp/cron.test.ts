import { expect, test } from "vitest";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { servedWorld } from "@/lib/testing/served";

test("even with an admin's token, an agent schedules nothing and pins no model", async () => {
  const world = await servedWorld();
  const agent = await mcpOverHttp(world.url, (await world.person("ada", "admin")).token);
  const manage = (action: string, input = {}) => agent.call("cronjob_manage", { action, ...input });
  const job = { schedule: "every 2h", card: { title: "Sweep" }, deliver: "local", reasoning_effort: "low" };
  expect(await manage("create", { ...job, model: "big" })).toMatchObject({ isError: true });
  const { job_id, ...made } = await manage("create", { ...job, confirm: true });
  expect(made).toMatchObject({ state: "pending", next: expect.stringContaining("inbox") });
  const shown = await manage("show", { job_id });
  expect(shown).toMatchObject({ effort: "low" });
  expect(shown).not.toHaveProperty("moves");

  await world.owner.call("jobs.confirm", { job: job_id });
  const { run } = await manage("run", { job_id });
  expect(await manage("output", { job_id, run })).toMatchObject({ state: "queued" });
  expect((await manage("pause", { job_id })).state).toBe("paused");
  expect((await manage("run", { job_id })).isError).toBe(true);
  expect((await manage("resume", { job_id })).state).toBe("pending");

  await world.owner.call("jobs.confirm", { job: job_id });
  expect((await manage("update", { job_id, schedule: "1m", confirm: true })).state).toBe("pending");
  expect((await manage("remove")).isError).toBe(true);
  await manage("remove", { job_id });
  expect((await manage("list")).count).toBe(0);
});
