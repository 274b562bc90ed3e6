/** A `problem` stops Muster or puts its data at risk. A `warning` may be as intended. */
export type Finding =
  { level: "ok"; message: string; fix?: undefined } | { level: "warning" | "problem"; message: string; fix: string };

export const ok = (message: string): Finding => ({ level: "ok", message });
export const warning = (message: string, fix: string): Finding => ({ level: "warning", message, fix });
export const problem = (message: string, fix: string): Finding => ({ level: "problem", message, fix });
