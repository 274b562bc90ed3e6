import { z } from "zod";
import { parseInput } from "@/lib/api/operations";
import { decodeText } from "@/lib/model/decode";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { LANE_KINDS, laneConfig } from "@/lib/model/lanes";
import { HOST_LEASE_SECONDS } from "@/lib/model/limits";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import { confineLevel } from "@/lib/model/views/confinement";
import { gatePolicy, hostLabels, laneOffer } from "@/lib/model/views/hosts";
import type { Environment } from "@/lib/platform/system/environment";
import { bytesIfPresent, writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { randomHex } from "@/lib/platform/system/random";

const ownLane = z.object({
  kind: z.enum(LANE_KINDS),
  description: laneOffer.shape.description.default(""),
  slots: laneOffer.shape.slots.default(1),
  config: laneConfig.partial().default({}),
});
export type OwnLane = z.output<typeof ownLane>;

const runnerSettings = z.object({
  /** The host's token is derived from this seed and the join code, so a join whose reply is lost can be resumed. */
  seed: z.string().default(() => randomHex(32)),
  server: z.object({ url: z.string(), host: z.string(), token: z.string() }).nullable().default(null),
  labels: hostLabels.default([]),
  slots: z.int().min(1).max(10_000).default(8),
  gates: gatePolicy.default("any"),
  confine: confineLevel.default("standard"),
  lease_seconds: z.int().min(HOST_LEASE_SECONDS.least).max(HOST_LEASE_SECONDS.most).default(HOST_LEASE_SECONDS.usual),
  lanes: z.record(field.name, ownLane).default({}),
});

/** All that the owner of a host decides. It holds secrets, and never leaves the host. */
export type RunnerSettings = z.output<typeof runnerSettings>;

export type JoinedServer = NonNullable<RunnerSettings["server"]>;

export function readSettings(home: Home): RunnerSettings {
  const bytes = bytesIfPresent(home.runnerSettings);
  try {
    return parseInput(runnerSettings, JSON.parse(bytes ? decodeText(bytes, "It") : "{}")) as RunnerSettings;
  } catch (error) {
    const cause = isRefusal(error) ? error.message : `It is not JSON: ${messageOf(error)}`;
    throw new Refusal("invalid", `${home.runnerSettings} cannot be used. ${cause}`);
  }
}

/** Knows the secrets of all of this host's lanes. */
export function hostSecrets({ lanes }: RunnerSettings, env: Environment): Redactor {
  const ofLanes = Object.values(lanes).flatMap(({ config }) => secretsIn({ ...env, ...config.env }, config.secret_env));
  return new Redactor([...secretsIn(env), ...ofLanes]);
}

export function changeSettings(home: Home, change: Partial<RunnerSettings>): RunnerSettings {
  const settings = parseInput(runnerSettings, { ...readSettings(home), ...given(change) }) as RunnerSettings;
  home.create();
  writeAtomically(home.runnerSettings, `${JSON.stringify(settings, null, 2)}\n`);
  return settings;
}

export function laneNamed({ lanes }: RunnerSettings, name: string): OwnLane | undefined {
  return Object.hasOwn(lanes, name) ? lanes[name] : undefined;
}
