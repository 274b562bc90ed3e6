import { expect, onTestFinished, test, vi } from "vitest";
import { Redactor } from "@/lib/model/redact";
import { createLogger } from "./logger";

test("the log hides a secret that JSON has to escape", () => {
  const secret = 'first "line"\nsecond';
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());

  createLogger("test", {}, new Redactor([secret])).info(`The key is ${secret}`);

  expect(JSON.parse(String(write.mock.calls[0]?.[0])).msg).toBe("The key is [redacted]");
});
