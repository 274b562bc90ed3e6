import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { NO_CONFIG_CHANGE, previewLane } from "@/lib/model/lane-preview";
import type { FoundAgentView } from "@/lib/model/views/lane-setup";
import { usageError } from "../../options";
import { writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts } from "../../text";

/** The host whose agents are looked for. */
interface Ground {
  where: string;
  /** The command that manages its lanes. */
  verb: string;
  find(): Promise<FoundAgentView[]>;
  add(lane: FoundAgentView["lane"]): Promise<{ name: string }>;
}

function serverOf(session: Session): Ground {
  return {
    where: "the server",
    verb: "muster lanes",
    find: () => session.call("lanes.discover", {}),
    add: (lane) => session.write("lanes.add", lane),
  };
}

export function discoverVerb(lanes: Command, session: Session, ground = serverOf(session)): void {
  writeVerb(lanes, "discover", `Find the agents and Hermes profiles on ${ground.where}, and add lanes for them`)
    .option("--add <names...>", "add these, by the lane names that are shown")
    .option("--all", "add all that are ready")
    .action(async ({ add, all }) => {
      if (add && all) throw usageError("Give --add or --all, not both.");
      const found = await ground.find();
      if (!add && !all) return session.report(found, () => formatFound(found, ground));

      const chosen = add ? [...new Set(add.map((name) => pick(found, name, ground)))] : found.filter(isReady);
      if (!session.options.json && chosen.length > 0) {
        await session.print.lines([...chosen.map(({ lane }) => previewLane(lane)), NO_CONFIG_CHANGE]);
      }
      const added: { name: string }[] = [];
      for (const { lane, warnings } of chosen) {
        added.push(await ground.add(lane));
        session.warn(...warnings);
      }
      await session.report(added, () =>
        added.length > 0
          ? added.map(({ name }) => `Added the lane "${name}". Try it: muster lanes test ${name}`)
          : `Nothing is ready to add. \`${ground.verb} discover\` shows what was found.`,
      );
    });
}

function isReady(agent: FoundAgentView): boolean {
  return !agent.problem && !agent.added_as;
}

function pick(found: FoundAgentView[], name: string, { verb }: Ground): FoundAgentView {
  const agent = found.find(({ lane }) => lane.name === name.trim().toLowerCase());
  if (!agent) throw new Refusal("not_found", `No agent "${name}" was found. \`${verb} discover\` lists them.`);
  if (isReady(agent)) return agent;
  const reason = agent.added_as ? "It is a lane already." : `${agent.problem} Run: ${agent.install}`;
  throw new Refusal("conflict", `"${name}" cannot be added. ${reason}`);
}

function formatFound(found: FoundAgentView[], { where, verb }: Ground): string[] {
  if (found.length === 0) return [`No hermes, opencode, claude or codex is on ${where}'s PATH.`];
  const entries = found.flatMap(({ lane, path, version, model, added_as: added, problem, install, warnings }) => [
    `${previewLane(lane)} (${added ? "added" : problem ? "not ready" : "ready to add"})`,
    ...facts({
      description: lane.description,
      found: path,
      version,
      model,
      problem,
      install,
      warning: warnings.join("; "),
    }),
    "",
  ]);
  const next = found.some(isReady) ? [NO_CONFIG_CHANGE, `Add them: ${verb} discover --add NAME, or --all`] : [];
  return [...entries, ...next];
}
