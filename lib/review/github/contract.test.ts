import { expect, onTestFinished, test } from "vitest";
import { startGitHubServer } from "@/lib/testing/github-server";
import { createFleet } from "@/lib/testing/workers/fleet";

/** Each turn keeps what it was told, and hands off the pull request that `published` has on that turn's line. */
const WORKER = `echo turn >> "$SHARED/turns"; turn=$(grep -c turn "$SHARED/turns"); cat > "$SHARED/told-$turn"
url=$(echo "$PUBLISHED" | sed -n "$turn"p); [ -n "$url" ] || { muster heartbeat "$MUSTER_CARD" --note idle; exec sleep 600; }
muster complete "$MUSTER_CARD" --summary Pushed --metadata "{\\"published_pr\\": \\"$url\\"}"`;

async function setUp(...numbers: number[]) {
  const github = await startGitHubServer();
  onTestFinished(github.close);
  const fleet = createFleet(github.env);
  const published = numbers.map((number) => `https://github.com/${github.repository}/pull/${number}`);
  await fleet.lane("maker", WORKER, { env: { PUBLISHED: published.join("\n") } });
  const { id } = await fleet.card({ assignee: "maker", completion_contract: github.repository });
  const waitsFor = (words: string) =>
    fleet.until(async () =>
      (await fleet.show(id)).events.some(
        ({ kind, payload }) => kind === "contract_pending" && String(payload?.reason).includes(words),
      ),
    );
  return { github, fleet, id, waitsFor };
}

test("pending checks spend no turn and outlast a restart, and green ones finish the card", async () => {
  const { github, fleet, id, waitsFor } = await setUp(7);
  const dispatcher = await fleet.dispatch();
  await waitsFor("not reported yet");
  github.report("test", "in_progress");
  // The dispatcher sleeps for 10 s at most.
  for (let slept = 0; slept < 30; slept += 10) await fleet.clock.elapse(10);
  await waitsFor("in_progress");
  expect(await fleet.status(id)).toBe("running");

  await dispatcher.stop();
  github.report("test", "success");
  fleet.clock.advance(30);
  await fleet.dispatch();
  await fleet.reaches(id, "done");
  expect(fleet.read("turns")).toBe("turn\n");
  expect(await fleet.show(id)).toMatchObject({
    task: { completion_contract: github.pullRequest },
    runs: [{ outcome: "completed" }],
  });
});

test("a red check goes back to the worker by name", async () => {
  const { github, fleet, id } = await setUp(7);
  github.report("test", "failure");
  await fleet.dispatch();
  await fleet.noted(id, "idle");
  expect(fleet.read("told-2")).toContain("test (failure)");
  expect(await fleet.status(id)).toBe("running");
});

test("a mistyped pull request does not bind the card", async () => {
  const { github, fleet, id } = await setUp(70, 7);
  github.report("test", "success");
  await fleet.dispatch();
  await fleet.reaches(id, "done");
  expect(fleet.read("told-2")).toContain("There is no pull request");
});
