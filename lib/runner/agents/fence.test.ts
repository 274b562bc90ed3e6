import { expect, test } from "vitest";
import { COMPLETE, startAgent } from "@/lib/testing/runner/agents/agent-fleet";

const VERBS = { complete: "--summary shell", block: "shell", heartbeat: "--note shell" };
const BODIES = { complete: { summary: "shell" }, block: { reason: "shell" }, heartbeat: { note: "shell" } };

const POST = `fetch(process.argv[1], {
  method: "POST",
  body: process.argv[2],
  headers: { "content-type": "application/json", authorization: "Bearer " + process.env.MUSTER_TOKEN },
}).then((response) => console.log(response.status))`;

test("a shell that the agent starts cannot end or heartbeat the run, whatever it drops", async () => {
  const drops = [
    "",
    "-u MUSTER_CARD -u MUSTER_RUN_ID",
    "-u MUSTER_TOKEN",
    "-u MUSTER_TOKEN -u MUSTER_URL -u MUSTER_CARD",
  ];
  const byCli = drops.flatMap((drop) =>
    Object.entries(VERBS).map(([verb, rest]) => ({
      shell: `env ${drop} muster ${verb} $MUSTER_CARD ${rest} >/dev/null 2>&1 && echo accepted || echo refused`,
    })),
  );
  const byRest = Object.entries(BODIES).map(([verb, body]) => ({
    shell: `node -e '${POST}' $MUSTER_URL/api/v1/boards/default/cards/$MUSTER_CARD/${verb} '${JSON.stringify(body)}'`,
  }));
  const agent = await startAgent([[...byCli, ...byRest, { shell: "muster comment $MUSTER_CARD hello" }, COMPLETE]]);

  expect(await agent.run()).toMatchObject({ outcome: "completed", summary: "Finished.", note: null });
  expect(agent.recorded("output").slice(0, -1)).toEqual([
    ...byCli.map(() => "refused\n"),
    ...byRest.map(() => "403\n"),
  ]);
  expect((await agent.show(agent.id)).comments.map(({ body }) => body)).toEqual(["hello"]);
});

test("the MCP token is in no environment, argument or file of the run", async () => {
  const shell = 'env; ps -o args= -p $PPID; find "$MUSTER_INPUTS/.." . -type f -exec cat {} +';
  const agent = await startAgent([[{ shell }, COMPLETE]]);
  await agent.run();

  const [{ name, headers }] = agent.recorded("server");
  const token = headers[0].value.replace("Bearer ", "");
  expect([name, token]).toEqual(["muster", expect.stringMatching(/^mst_/)]);
  const [seen] = agent.recorded("output");
  expect(seen).toContain("MUSTER_TOKEN=mst_");
  expect(seen + agent.recorded("prompt")).not.toContain(token);
});
