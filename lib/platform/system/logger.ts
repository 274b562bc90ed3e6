import { type Logger, pino } from "pino";
import { Refusal } from "@/lib/model/errors";
import type { Redactor } from "@/lib/model/redact";
import type { Environment } from "./environment";
import { errorCode } from "./files";

export type { Logger };

const LEVELS = ["info", "debug", "warn", "error", "silent"] as const;
const FORMATS = ["json", "text"] as const;
const DEEPEST_CAUSE = 4;

interface LoggedError {
  type: string;
  message: string;
  code?: string;
  stack?: string;
  cause?: LoggedError;
}

interface Entry {
  time: string;
  level: string;
  name: string;
  pid: number;
  msg: string;
  err?: LoggedError;
}

/** Writes to stderr: one JSON object a line, unless the environment asks for text. */
export function createLogger(name: string, env: Environment, redactor: Redactor): Logger {
  const render = choose(env, "MUSTER_LOG_FORMAT", FORMATS) === "text" ? asText : asJson;
  return pino(
    {
      name,
      level: choose(env, "MUSTER_LOG_LEVEL", LEVELS),
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: (error: unknown) => describeError(error) },
    },
    { write: (line) => process.stderr.write(render(redactor.value(JSON.parse(line) as Entry))) },
  );
}

/** The first choice is the default. */
function choose<Choice extends string>(env: Environment, variable: string, choices: readonly Choice[]): Choice {
  const given = env[variable]?.toLowerCase() || choices[0];
  const choice = choices.find((candidate) => candidate === given);
  if (choice) return choice;
  throw new Refusal("invalid", `${variable} is "${env[variable]}", and must be one of: ${choices.join(", ")}.`);
}

/**
 * Logs only these fields, because HTTP clients attach the whole request, with its headers and body, to their errors.
 */
function describeError(error: unknown, depth = 0): LoggedError {
  if (!(error instanceof Error)) {
    return { type: typeof error, message: String((error as { message?: unknown } | null)?.message ?? error) };
  }
  const { name: type, message, stack } = error;
  const cause = error.cause instanceof Error && depth < DEEPEST_CAUSE ? error.cause : undefined;
  return { type, message, code: errorCode(error), stack, cause: cause && describeError(cause, depth + 1) };
}

function asJson(entry: Entry): string {
  return `${JSON.stringify(entry)}\n`;
}

function asText(entry: Entry): string {
  const { time, level, name, pid: _pid, msg, err, ...fields } = entry;
  const pairs = Object.entries(fields).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  let text = `${time} ${level.toUpperCase().padEnd(5)} ${name}: ${msg}${pairs.join("")}`;
  for (let error = err; error; error = error.cause) text += `\n${error.stack ?? error.message}`;
  // Whatever a message quotes can neither pass for an entry of its own nor drive the terminal.
  return `${text.replace(/[^\P{Cc}\n]/gu, " ").replaceAll("\n", "\n    ")}\n`;
}
