import { type Logger, pino } from "pino";
import type { Redactor } from "@/lib/model/redact";
import type { Environment } from "./environment";

export type { Logger };

/** One JSON object a line, on stderr. */
export function createLogger(name: string, env: Environment, redactor: Redactor): Logger {
  // In a line of JSON, a secret that holds a quote or a line break is spelt differently.
  const lineRedactor = redactor.with(redactor.secrets.map((secret) => JSON.stringify(secret).slice(1, -1)));
  return pino(
    {
      name,
      level: env.MUSTER_LOG_LEVEL || "info",
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
    },
    { write: (line) => process.stderr.write(lineRedactor.text(line)) },
  );
}
