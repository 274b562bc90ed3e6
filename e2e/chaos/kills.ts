import { isAlive } from "@/lib/platform/system/processes";
import type { Dice } from "./dice";
import { killHard, type Stage } from "./stage";
import { WRITERS, type Writers } from "./writers";

const PARTS = ["web", "workers", "agent"] as const;

export type Victim = (typeof PARTS)[number] | "everything";

/**
 * Each round ends with all of Muster at once, which also resets the growing wait before a restart. Fewer than ten
 * kills get shorter rounds, so that four include every victim.
 */
export function planKills(dice: Dice, kills: number): Victim[] {
  const parts = kills < 10 ? PARTS : [...PARTS, ...PARTS, ...PARTS];
  const victims: Victim[] = [];
  while (victims.length < kills) victims.push(...dice.shuffled(parts), "everything");
  return victims.slice(0, kills);
}

/** Strikes while writes are flowing and an agent is at work, and does not wait for the victim to come back. */
export async function kill(stage: Stage, writers: Writers, dice: Dice, victim: Victim): Promise<void> {
  const [writes, pick] = [1 + dice.below(WRITERS), dice.below(1000)];
  await writers.progress(writes);
  const struck = await stage.until(`a chance to kill ${victim}`, () => {
    const [web, workers, agents] = [stage.web(), stage.workers(), stage.agents("agent")];
    const agent = agents[pick % agents.length];
    const { supervisor } = stage;
    if (!supervisor || !web || !workers || !agent) return null;
    const targets = { web: [web], workers: [workers], agent: [agent], everything: [supervisor, web, workers] }[victim];
    if (victim === "agent") stage.killedRuns.add(agent.run);
    return targets.filter(killHard).length > 0 ? targets : null;
  });
  await stage.until(`${victim} to die`, () => !struck.some(isAlive));
  if (victim === "everything") await stage.start();
}
