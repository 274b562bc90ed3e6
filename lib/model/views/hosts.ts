import { z } from "zod";
import * as field from "../fields";
import { LANE_KINDS } from "../lanes";
import { confineLevel, confinement, confinementAbility } from "./confinement";

export const hostLabel = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_.-]{0,62}$/, "must be 1 to 63 letters, digits or _ . -, and start with a letter or digit");

export const hostLabels = z
  .array(hostLabel)
  .max(50)
  .transform((labels) => [...new Set(labels)].sort());

export const gatePolicy = z
  .union([z.enum(["any", "named"]), z.array(field.label).max(200)])
  .describe("The gates that a host runs: any, only those that an admin has named, or only these");
export type GatePolicy = z.output<typeof gatePolicy>;

/** All that the server learns of a lane on another host. */
export const laneOffer = z.object({
  name: field.name,
  kind: z.enum(LANE_KINDS),
  description: z.string().max(2000),
  slots: z.int().min(1).max(10_000),
  model: field.label.nullable(),
  confine: confineLevel.nullish(),
  network: confinement.shape.network.optional(),
  nested: confinement.shape.nested,
});
export type LaneOffer = z.output<typeof laneOffer>;

export const peerHealth = z.object({
  state: z.string().max(100),
  healthy: z.boolean(),
  detail: z.string().max(1000).nullable(),
});
export type PeerHealth = z.output<typeof peerHealth>;

/** A lane that a host offers, with what the server has made of the offer. */
export interface Offer extends LaneOffer {
  /** Why the host may not serve the lane. */
  refused: string | null;
  /** Of an a2a lane, as the host last found it. */
  peer?: PeerHealth;
}

/** The server's view of a host, as it is told to that host's runner. */
export const hostStanding = z.object({
  host: z.string(),
  drained: z.boolean(),
  served: z.array(z.string()),
  refused: z.array(z.object({ lane: z.string(), reason: z.string() })),
  unknown_gates: z.array(z.string()).describe("Names in its list of gates that no gate has"),
});
export type HostStanding = z.output<typeof hostStanding>;

export const hostView = z
  .object({
    name: z.string().describe("The server is `local`"),
    state: z.enum(["up", "draining", "absent", "revoked"]),
    drained: z.boolean().describe("It starts nothing new, and still will not after an absence"),
    labels: z.array(z.string()).describe("Its name counts as one too"),
    slots: z.int(),
    running: z.int(),
    gates: gatePolicy,
    confine: confineLevel.describe("For scripts, and for lanes that name no level"),
    can_confine: confinementAbility.nullable().describe("Null until a runner has started there"),
    lanes: z.array(
      z.object({
        name: z.string(),
        kind: z.enum(LANE_KINDS),
        slots: z.int(),
        running: z.int(),
        refused: z.string().nullable().describe("Why the host may not serve this lane"),
        confinement,
      }),
    ),
    allowed_lanes: z.array(z.string()).nullable().describe("Null for any lane that has no role"),
    board_env: z.boolean().describe("Its workers get their board's variables"),
    version: z.string().nullable(),
    joined_at: z.int().nullable().describe("When it last joined. Null for the server"),
    last_contact_at: z.int().nullable(),
    lease_seconds: z.int().nullable().describe("Null for the server, whose runs never lapse"),
    warnings: z
      .array(z.string())
      .optional()
      .describe("When it is revoked or removed: what that means for repositories"),
  })
  .meta({ id: "Host" });
export type HostView = z.output<typeof hostView>;
