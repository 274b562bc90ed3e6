import { z } from "zod";
import { type Dependent, dependentView, listDependents, REMOVABLE_KINDS, type Removable } from "@/lib/model/dependents";
import { type Context, read } from "@/lib/platform/context";
import { onFolder, onGate, onLane, onModel, onPerson, onRepository, onSample, onTarget } from "./finders";
import { Scene } from "./scene";

const FINDERS: Record<Removable["kind"], (scene: Scene, name: string) => Promise<Dependent[]>> = {
  gate: onGate,
  lane: onLane,
  target: onTarget,
  model: onModel,
  repo: onRepository,
  person: onPerson,
  folder: onFolder,
  sample: onSample,
};

export async function dependentsOf(ctx: Context, { kind, name }: Removable): Promise<Dependent[]> {
  const found = await FINDERS[kind](await Scene.load(ctx), name);
  // What depends on it in two ways is listed once.
  return [...new Map(found.map((one) => [`${one.kind}:${one.id}`, one])).values()];
}

export const showDependents = read({
  summary: "List what depends on a setting or a person, and what removing or disabling it would do",
  route: "GET /dependents/{kind}/{name}",
  access: ["install"],
  input: z.strictObject({
    kind: z.enum(REMOVABLE_KINDS),
    name: z.string().trim().toLowerCase().min(1).max(200).describe("A target's address, or the sample board's slug"),
  }),
  output: z.array(dependentView),
  run: async (ctx, subject) => listDependents(await dependentsOf(ctx, subject)),
});
