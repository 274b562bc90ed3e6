// This file is kept apart from the schemas, so that the CLI starts without loading zod.

/** In rising order. */
export const SEVERITIES = ["warning", "error", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];
