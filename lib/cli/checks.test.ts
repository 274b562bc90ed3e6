import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

test("a card is given gates, a goal and a budget, and they can be changed", async () => {
  const { muster, json } = await createCli();
  await json(["gates", "add", "tests", "--command", "npm test", "--file", "test/**"]);
  await json(["gates", "set", "tests", "--timeout", "10m"]);
  expect((await muster(["gates"])).stdout).toMatch(/tests +npm test +10m +test\/\*\*/);

  const { id, ...card } = await json([
    ...["create", "Fix it", "--gate", "tests", "--gate", "make lint", "--gate-timeout", "30s", "--goal"],
    ...["--goal-max-turns", "5", "--stop-when", "Data is at risk", "--criterion", "Fast", "--max-usd", "2.50"],
  ]);
  expect(card).toMatchObject({
    gates: [{ name: "tests" }, { name: null, command: "make lint", timeout_seconds: 30 }],
    goal: { stop_when: "Data is at risk", criteria: ["Fast"] },
    max_usd: 2.5,
  });

  await json(["goal", "add", id, "Documented", "too"]);
  await json(["goal", "remove", id, "1"]);
  await json(["checks", id, "--remove-gate", "make lint", "--outcome", "It works"]);
  const { stdout } = await muster(["show", id]);
  expect(stdout).toMatch(/Gates:\n {2}tests: npm test {2}\(within 10m\)\n\nGoal:\n {2}turns: +0 of 5 used\n/);
  expect(stdout).toMatch(/outcome: +It works\n {2}stop when: Data is at risk\n {2}1\. Documented too\n/);
});

test("a goal is paused, resumed and taken over", async () => {
  const { json, claim, person } = await createCli();
  const { id } = await json(["create", "Fix it", "--assignee", "writer", "--gate", "true", "--goal"]);
  await claim(id);
  expect(await json(["goal", "pause", id])).toMatchObject({ status: "scheduled", consecutive_failures: 0 });
  expect(await json(["goal", "resume", id])).toMatchObject({ status: "ready" });
  await claim(id);
  const env = { MUSTER_TOKEN: (await person("lead", "orchestrator")).token };
  expect(await json(["take-over", id], { env })).toMatchObject({ assignee: "lead", consecutive_failures: 0 });
});

test("a hand-off that no dispatcher can check says so, and is not reported as complete", async () => {
  const { muster, json, status, url, app } = await createCli();
  const { id } = await json(["create", "Fix it", "--gate", "true"]);
  const env = { MUSTER_URL: url, MUSTER_TOKEN: app.ownerKey };
  expect(await muster(["complete", id, "--summary", "Done"], { env })).toMatchObject({
    stdout: expect.stringMatching(/^Submitted/),
    stderr: expect.stringMatching(/wait for a dispatcher/),
  });
  expect(await status(id)).toBe("running");
});
