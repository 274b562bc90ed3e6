import { z } from "zod";
import { CONFINE_LEVELS } from "../confinement";

export const confineLevel = z.enum(CONFINE_LEVELS);
export type ConfineLevel = z.output<typeof confineLevel>;

const mechanism = z.enum(["bubblewrap", "landlock", "sandbox-exec"]);
export type Mechanism = z.output<typeof mechanism>;

const namedHost = z
  .string()
  .trim()
  .toLowerCase()
  .max(260)
  .regex(
    /^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?$/,
    "must be a host such as api.example.com, *.example.com or localhost:11434, with no scheme or path",
  )
  .refine((host) => Number(host.split(":")[1] ?? 1) <= 65_535, "has a port above 65535")
  .refine((host) => !/^(localhost|127\.0\.0\.1)$/.test(host), "needs its port, as in localhost:11434");

/** What a host's runner has found out by trying. */
export const confinementAbility = z.object({
  mechanism: mechanism.nullable().describe("Null where nothing can confine a process"),
  limits_network: z.boolean(),
  as_root: z.boolean(),
  obstacle: z.string().max(1000).nullable().describe("Why a better mechanism is not in use"),
});
export type ConfinementAbility = z.output<typeof confinementAbility>;

export const confinement = z
  .object({
    level: confineLevel,
    mechanism: mechanism.nullable().describe("Null at the level none, or while the host's mechanism is unknown"),
    network: z.array(namedHost).max(200).nullable().describe("The only hosts besides the board; null for any"),
    nested: z.literal(true).optional().describe("Its agent starts a sandbox of its own inside"),
  })
  .meta({ id: "Confinement" });
export type Confinement = z.output<typeof confinement>;
