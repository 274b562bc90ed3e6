import { z } from "zod";
import { backupCondition } from "../backups";
import { CLOCK_NAMES, CLOCK_STATES } from "../clocks";
import { LANE_KINDS, LANE_ROLES, laneSettings } from "../lanes";
import { boardPolicy } from "../policy";
import { STATUSES } from "../statuses";
import { spendView } from "./budget";
import { hostView } from "./hosts";

const pauseView = z
  .object({ since: z.int(), until: z.int().nullable(), reason: z.string().nullable() })
  .nullable()
  .describe("Null when not paused");
export type PauseView = z.output<typeof pauseView>;

export const statusCounts = z.partialRecord(z.enum(STATUSES), z.int());
export type StatusCounts = z.output<typeof statusCounts>;

export const boardView = z
  .object({
    slug: z.string(),
    name: z.string(),
    description: z.string(),
    icon: z.string(),
    color: z.string(),
    default_workdir: z.string().nullable(),
    default_repo: z.string().nullable(),
    created_at: z.int(),
    archived: z.boolean(),
    counts: statusCounts,
    total: z.int(),
    sample: z.boolean(),
    pause: pauseView,
    policy: boardPolicy,
    env_names: z.array(z.string()).describe("The values are never shown again"),
    secret_names: z.array(z.string()).describe("Those of them that are secret"),
  })
  .meta({ id: "Board" });
export type BoardView = z.output<typeof boardView>;

export const laneView = z
  .object({
    name: z.string(),
    kind: z.enum(LANE_KINDS),
    description: z.string(),
    slots: z.int().nullable().describe("On all hosts together. Null for no limit"),
    server_slots: z.int().nullable().describe("Those of them that are on the server"),
    remote: z.boolean().describe("Only other hosts serve it, and its command and secrets are set there"),
    running: z.int(),
    queued: z.int(),
    roles: z.array(z.enum(LANE_ROLES)),
    sample: z.boolean(),
    pause: pauseView,
    settings: laneSettings
      .extend({ env_names: z.array(z.string()), secret_names: z.array(z.string()) })
      .nullable()
      .describe("Shown to admins only"),
  })
  .meta({ id: "Lane" });
export type LaneView = z.output<typeof laneView>;

const clockView = z
  .object({
    name: z.enum(CLOCK_NAMES),
    state: z.enum(CLOCK_STATES),
    last_tick_at: z.int().nullable().describe("Recorded about every half minute. Null if it has never ticked"),
    last_work_at: z.int().nullable(),
    error: z.string().nullable().describe("Why the last tick failed. Shown to admins only"),
  })
  .meta({ id: "Clock" });
export type ClockView = z.output<typeof clockView>;

const boardLoad = z.object({
  slug: z.string(),
  ready: z.int(),
  unlanded: z.int().describe("Cards whose accepted work is not on its branch, and is not on its way there"),
  running: z.int(),
  slots: z.int().nullable(),
  pause: pauseView,
  spend_today: spendView.describe("Since 00:00 UTC"),
});

export const boardSummary = boardLoad.extend({ name: z.string(), counts: statusCounts, needs_person: z.int() });
export type BoardSummary = z.output<typeof boardSummary>;

export const fleetView = z
  .object({
    now: z.int(),
    dispatcher: z.object({ alive: z.boolean(), last_tick_at: z.int().nullable() }),
    clocks: z.array(clockView),
    backup: backupCondition,
    pause: pauseView,
    slots: z.object({ used: z.int(), total: z.int() }),
    lanes: z.array(laneView),
    hosts: z.array(hostView),
    boards: z.array(boardLoad),
    people: z.array(z.string()).describe("Names that a card can be assigned to besides the lanes"),
  })
  .meta({ id: "Fleet" });
export type FleetView = z.output<typeof fleetView>;
