import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { makeShared, makeThings } from "@/lib/testing/http/things";
import { createWorld } from "@/lib/testing/world";
import { inRoot } from "../lib/project.mjs";
import { CALLERS } from "./callers";
import { PAGES } from "./pages";

test.each(Object.entries(PAGES))("%s says what the source says", (path, text) => {
  expect(readFileSync(inRoot(path), "utf8"), `${path} is stale. Run \`npm run docs\`.`).toBe(text);
});

test("the callers that the references name have the permissions of real credentials", async () => {
  const world = createWorld();
  const { shared, worker, lead, critic } = await makeThings(world, await makeShared(world), "main", "acme");
  const tokens = {
    ...Object.fromEntries(Object.entries(shared.people).map(([role, { token }]) => [role, token])),
    owner: world.app.ownerKey,
    worker: worker.mcp_token,
    "orchestrating run": lead.token,
    "reviewing run": critic.token,
  };
  for (const [name, { kind, roles, permissions, subject }] of Object.entries(CALLERS)) {
    expect(await world.as(tokens[name]).call("me.show", {}), name).toMatchObject({ kind, roles, permissions, subject });
  }
});
