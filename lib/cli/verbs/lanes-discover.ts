import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { NO_CONFIG_CHANGE, previewLane } from "@/lib/model/lane-preview";
import type { LaneView } from "@/lib/model/views/fleet";
import type { FoundAgentView } from "@/lib/model/views/lane-setup";
import { usageError } from "../options";
import { writeVerb } from "../program";
import type { Session } from "../session";
import { facts } from "../text";

export function discoverVerb(lanes: Command, session: Session): void {
  writeVerb(lanes, "discover", "Find the agents and Hermes profiles on the server, and add lanes for them")
    .option("--add <names...>", "add these, by the lane names that are shown")
    .option("--all", "add all that are ready")
    .action(async ({ add, all }) => {
      if (add && all) throw usageError("Give --add or --all, not both.");
      const found = await session.call("lanes.discover", {});
      if (!add && !all) return session.report(found, formatFound);

      const chosen = add ? [...new Set(add.map((name) => pick(found, name)))] : found.filter(isReady);
      if (!session.options.json && chosen.length > 0) {
        await session.print.lines([...chosen.map(({ lane }) => previewLane(lane)), NO_CONFIG_CHANGE]);
      }
      const added: LaneView[] = [];
      for (const { lane, warnings } of chosen) {
        added.push(await session.write("lanes.add", lane));
        session.warn(...warnings);
      }
      await session.report(added, () =>
        added.length > 0
          ? added.map(({ name }) => `Added the lane "${name}". Try it: muster lanes test ${name}`)
          : "Nothing is ready to add. `muster lanes discover` shows what was found.",
      );
    });
}

function isReady(agent: FoundAgentView): boolean {
  return !agent.problem && !agent.added_as;
}

function pick(found: FoundAgentView[], name: string): FoundAgentView {
  const agent = found.find(({ lane }) => lane.name === name.trim().toLowerCase());
  if (!agent) throw new Refusal("not_found", `No agent "${name}" was found. \`muster lanes discover\` lists them.`);
  if (isReady(agent)) return agent;
  const reason = agent.added_as ? "It is a lane already." : `${agent.problem} Run: ${agent.install}`;
  throw new Refusal("conflict", `"${name}" cannot be added. ${reason}`);
}

function formatFound(found: FoundAgentView[]): string[] {
  if (found.length === 0) return ["No hermes, opencode, claude or codex is on the server's PATH."];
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
  const next = found.some(isReady) ? [NO_CONFIG_CHANGE, "Add them: muster lanes discover --add NAME, or --all"] : [];
  return [...entries, ...next];
}
