import type { FlowStatus } from "@/lib/model/views/insights";

/** Tokens, so that they follow the theme. Those that mean a state on the board mean the same here. */
export const STATUS_COLOURS: Record<FlowStatus | "done", string> = {
  done: "var(--ok)",
  review: "var(--color-amber-500)",
  blocked: "var(--danger)",
  running: "var(--accent)",
  ready: "var(--color-sky-500)",
  scheduled: "var(--color-teal-400)",
  todo: "var(--muted)",
  triage: "var(--color-fuchsia-400)",
};

export const AXIS = { tick: { fill: "var(--muted)", fontSize: 11 }, tickLine: false, axisLine: false } as const;

export const TOOLTIP = {
  isAnimationActive: false,
  contentStyle: { background: "var(--surface)", border: "1px solid var(--line)", borderRadius: 6, fontSize: 12 },
  itemStyle: { color: "var(--ink)", padding: 0 },
  cursor: { fill: "var(--hover)", stroke: "var(--line)" },
} as const;
