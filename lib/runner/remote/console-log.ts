import { pino } from "pino";
import { asSentence, firstLine } from "@/lib/model/format";
import type { Redactor } from "@/lib/model/redact";
import type { Environment } from "@/lib/platform/system/environment";
import { createLogger, type Logger } from "@/lib/platform/system/logger";

/** The runner tells its owner of these errors once, in its own words, however many calls fail with them. */
const ALREADY_TOLD = ["unavailable", "rate_limited", "unauthenticated"];

interface Entry {
  level: number;
  msg: string;
  err?: { message?: string; code?: string };
}

/** A runner's console is read by its owner, so its log is sentences, except at the level `debug`. */
export function consoleLogger(env: Environment, redactor: Redactor, say: (line: string) => void): Logger {
  const level = env.MUSTER_LOG_LEVEL || "info";
  if (level === "debug") return createLogger("runner", env, redactor);
  const write = (line: string): void => {
    const { level: _level, msg, err, ...facts } = redactor.value(JSON.parse(line) as Entry);
    if (ALREADY_TOLD.includes(err?.code ?? "")) return;
    const about = Object.entries(facts).map(
      ([name, value]) => `${name} ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    const what = msg.charAt(0).toUpperCase() + msg.slice(1);
    const cause = err?.message ? `: ${firstLine(err.message, 300)}` : "";
    say(asSentence(`${what}${about.length > 0 ? ` (${about.join(", ")})` : ""}${cause}`));
  };
  return pino({ level, base: null, timestamp: false }, { write });
}
