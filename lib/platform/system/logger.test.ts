import { expect, onTestFinished, test, vi } from "vitest";
import { Redactor } from "@/lib/model/redact";
import { createLogger } from "./logger";
import { captureConsole } from "./process-log";

function logging(env: Record<string, string> = {}, secrets: string[] = []) {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const lines = () => write.mock.calls.map(([line]) => String(line));
  return {
    log: createLogger("test", env, new Redactor(secrets)),
    lines,
    entries: () => lines().map((line) => JSON.parse(line)),
  };
}

test("an entry is one line of JSON, and the level says which are written", () => {
  const { log, lines, entries } = logging({ MUSTER_LOG_LEVEL: "WARN" });

  log.info("quiet");
  log.warn({ run: 7 }, "two\nlines");

  expect(lines()[0]).toMatch(/^[^\n]+\n$/);
  expect(entries()).toEqual([
    {
      level: "warn",
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      pid: process.pid,
      name: "test",
      run: 7,
      msg: "two\nlines",
    },
  ]);
});

test("as text, a message can neither forge an entry nor drive the terminal, and is redacted", () => {
  const { log, lines } = logging({ MUSTER_LOG_FORMAT: "text" }, ["open sesame"]);

  log.error({ run: 7, err: new Error("Bad key open sesame") }, "one\nINFO two\u001b[2J");

  expect(lines()[0]).toMatch(
    /^\S+Z ERROR test: one\n {4}INFO two \[2J run=7\n {4}Error: Bad key \[redacted\]\n {8}at /,
  );
});

test.each(["MUSTER_LOG_LEVEL", "MUSTER_LOG_FORMAT"])("a wrong %s is refused by name", (variable) => {
  expect(() => logging({ [variable]: "loud" })).toThrow(`${variable} is "loud", and must be one of`);
});

test("an error is logged with its cause, and without the request that a client hung on it", () => {
  const { log, lines, entries } = logging();
  const cause = Object.assign(new Error("refused"), { code: "ECONNREFUSED", headers: { authorization: "hunter2" } });

  log.error({ err: Object.assign(new Error("failed", { cause }), { requestBody: "hunter2" }) }, "a call failed");

  expect(entries()[0].err).toMatchObject({ message: "failed", cause: { code: "ECONNREFUSED" } });
  expect(lines()[0]).not.toContain("hunter2");
});

test("what a library prints on the console becomes a redacted entry", () => {
  const { log, entries } = logging({}, ["open sesame"]);
  const [{ error, warn }, listeners] = [console, process.listeners("warning")];
  onTestFinished(() => {
    Object.assign(console, { error, warn });
    process.removeAllListeners("warning");
    for (const listener of listeners) process.on("warning", listener);
  });

  captureConsole(log);
  console.error("Rendering failed:", new Error("open sesame"));
  process.emit("warning", new Error("Too many listeners"));

  expect(entries()).toMatchObject([
    { level: "error", msg: "Rendering failed: [redacted]", err: { type: "Error" } },
    { level: "warn", msg: "Too many listeners" },
  ]);
});

test("the log hides a secret that JSON has to escape", () => {
  const secret = 'first "line"\nsecond';
  const { log, entries } = logging({}, [secret]);

  log.info(`The key is ${secret}`);

  expect(entries()[0].msg).toBe("The key is [redacted]");
});
