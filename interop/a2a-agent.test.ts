import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { DIALECTS } from "@/lib/testing/a2a/clients";
import { PAINTER } from "@/lib/testing/a2a/painter";
import { serve } from "@/lib/testing/served";
import { createFleet } from "@/lib/testing/workers/fleet";
import { peerFile } from "./support/peers";

const CLIENT = fileURLToPath(new URL("support/a2a_client.py", import.meta.url));

test.each(DIALECTS)("the Python SDK's client gets work done in v%s", async (dialect) => {
  const fleet = createFleet();
  await fleet.lane("painter", PAINTER);
  const { token } = await fleet.person("peer", "member");
  const url = await serve(fleet);
  await fleet.dispatch();

  const { stdout } = await promisify(execFile)(peerFile("a2a-python", "bin/python"), [CLIENT, url, dialect], {
    env: { HOME: fleet.shared, A2A_TOKEN: token },
  });

  const { versions, asked, answered, got, followed, refusal, listed } = JSON.parse(stdout);
  expect(versions).toEqual([dialect]);
  expect(asked.at(-1).statusUpdate.status).toMatchObject({
    state: "TASK_STATE_INPUT_REQUIRED",
    message: { parts: [{ text: "Which colour?" }] },
  });
  expect(answered).toEqual([{ task: got }]);
  expect(got).toMatchObject({
    status: { state: "TASK_STATE_COMPLETED" },
    artifacts: [{ parts: [{ text: "Painted" }] }, { parts: [{ filename: "shed.txt", raw: btoa("Two coats") }] }],
  });
  expect((await fleet.show(got.id)).task).toMatchObject({ status: "done", created_by: "peer", priority: 2 });
  expect(followed).toMatchObject([
    { task: { status: { state: "TASK_STATE_SUBMITTED" } } },
    { statusUpdate: { status: { state: "TASK_STATE_CANCELED" } } },
  ]);
  expect(refusal).toBe("TaskNotCancelableError");
  expect(listed).toEqual(dialect === "1.0" ? [followed[0].task.id, got.id] : []);
});
