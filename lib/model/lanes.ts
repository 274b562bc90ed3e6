import { z } from "zod";
import * as field from "./fields";

export const LANE_KINDS = ["command", "manual"] as const;
export type LaneKind = (typeof LANE_KINDS)[number];

/** Roles that a lane can give to its runs' tokens. */
export const LANE_ROLES = ["orchestrator", "reviewer"] as const;

export const laneSettings = z.strictObject({
  command: field.requiredNote
    .refine((text) => !text.includes("\0"), "must not contain a NUL character")
    .nullable()
    .describe("The shell line that starts a worker"),
  finish_on_exit: z.boolean().describe("Exit code 0 completes the card, with the output as its summary"),
  roles: z.array(z.enum(LANE_ROLES)).describe("What this lane's workers may do besides their own card"),
  pass_env: z.array(field.variableName).max(200).describe("Variables passed on from the runner's environment"),
  max_runtime_seconds: z.int().min(1).max(31_622_400).nullable().describe("The limit of a run whose card sets none"),
  stall_seconds: z.int().min(1).max(31_622_400).nullable().describe("Stop a worker that is silent for this long"),
  cooldown_seconds: z.int().min(1).max(86_400).describe("How long a rate limit pauses the lane"),
});
export type LaneSettings = z.output<typeof laneSettings>;

export const laneConfig = laneSettings.extend({ env: field.environment });
export type LaneConfig = z.output<typeof laneConfig>;

export const DEFAULT_LANE_CONFIG: LaneConfig = {
  command: null,
  finish_on_exit: false,
  roles: [],
  pass_env: [],
  max_runtime_seconds: null,
  stall_seconds: null,
  cooldown_seconds: 300,
  env: {},
};
