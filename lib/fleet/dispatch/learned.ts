import { renderMemory } from "@/lib/learning/memory";
import { offerLearnedSkills, recordUse, renderSkills } from "@/lib/learning/skills";
import type { WriteContext } from "@/lib/platform/context";
import type { Lane, Run } from "@/lib/platform/db";

/** Skills and memory, as text for a turn's prompt: the runner may be on a host that has neither folder. */
export async function learnedFor(
  ctx: WriteContext,
  run: Run,
  lane: Pick<Lane, "kind">,
  { skills, tenant }: { skills: string[]; tenant: string | null },
): Promise<{ sections: string[]; missing: string[] }> {
  const { home } = ctx.app;
  // Hermes looks in its own profile for the skills that Muster lacks.
  const { sections, missing, given } = renderSkills(home, skills, lane.kind === "hermes");
  await recordUse(ctx, run, given);
  const memory = renderMemory(home, { board: run.boardSlug, tenant });
  return { sections: [...sections, ...(await offerLearnedSkills(ctx, given)), ...memory], missing };
}
