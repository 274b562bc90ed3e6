import { expect, test } from "vitest";
import { Refusal } from "@/lib/model/errors";
import { Redactor } from "@/lib/model/redact";
import { consoleLogger } from "./console-log";

test("the log is sentences without stacks or secrets, and leaves out what the runner says itself", () => {
  const said = [];
  const log = consoleLogger({}, new Redactor(["the-labs-secret"]), (line) => said.push(line));
  log.warn({ err: new Refusal("unavailable", "No answer") }, "could not clear workspaces");
  log.error({ err: new Refusal("unauthenticated", "This token has been revoked.") }, "lost track of a run");
  log.warn({ err: new Error("No room for the-labs-secret"), card: "t_1" }, "could not remove a workspace");
  expect(said).toEqual(["Could not remove a workspace (card t_1): No room for [redacted]."]);
});
