import type { Input } from "@/lib/api/operations/types";
import { wishesOf } from "@/lib/model/confinement";
import { boardSettingsOf } from "@/lib/model/lane-check";
import { DEFAULT_LANE_CONFIG } from "@/lib/model/lanes";
import { VERSION } from "@/lib/model/version";
import type { AssignmentView } from "@/lib/model/views/runner";
import { laneNamed, type RunnerSettings } from "./settings";

/** What the server is told of this host: no command, and no secret. */
export function offerOf({
  labels,
  slots,
  gates,
  lease_seconds,
  confine,
  lanes,
}: RunnerSettings): Input<"runner.announce"> {
  const offers = Object.entries(lanes).map(([name, { config, ...lane }]) => ({
    name,
    ...lane,
    model: config.model ?? null,
    ...wishesOf(lane.kind, config),
  }));
  return { version: VERSION, labels, slots, gates, lease_seconds, confine, lanes: offers };
}

/** Whatever the server sent, how a worker starts is taken from this host's own settings. */
export function onOwnTerms(settings: RunnerSettings, assignment: AssignmentView): AssignmentView {
  const { card, lane } = assignment;
  const own = laneNamed(settings, lane.name);
  const confine = own?.config.confine ?? settings.confine;
  const config = { ...DEFAULT_LANE_CONFIG, ...own?.config, ...boardSettingsOf(lane.config), confine };
  return {
    ...assignment,
    // A variable such as BASH_ENV would run a command as surely as a free gate does.
    env: settings.gates === "any" ? assignment.env : {},
    lane: { name: lane.name, kind: own?.kind ?? "manual", config },
    card: {
      ...card,
      model: card.model ?? config.model,
      provider: card.model ? card.provider : config.provider,
      reasoning_effort: card.reasoning_effort ?? config.effort,
    },
  };
}
