import { format } from "node:util";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import { processEnvironment } from "./environment";
import { createLogger, type Logger } from "./logger";

/** The log of this process, for code that has no App. */
export function processLog(name: string): Logger {
  const env = processEnvironment();
  return createLogger(name, env, new Redactor(secretsIn(env)));
}

/** Turns what Next, plugins and Node's own warnings print into entries of the log, redacted like any other. */
export function captureConsole(log: Logger): void {
  for (const level of ["error", "warn"] as const) {
    console[level] = (...parts: unknown[]): void => {
      const err = parts.find((part) => part instanceof Error);
      log[level]({ err }, "%s", format(...parts.map((part) => (part instanceof Error ? part.message : part))).trim());
    };
  }
  process.removeAllListeners("warning");
  process.on("warning", ({ name, message }) => log.warn({ kind: name }, "%s", message));
}
