import { findAgents, type Input, OPERATIONS, parseInput } from "@/lib/api/operations";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { BOARD_SETTINGS, checkConfig } from "@/lib/model/lane-check";
import type { LaneSetting } from "@/lib/model/lane-kinds";
import { DEFAULT_LANE_CONFIG, type LaneConfig, variablesOf } from "@/lib/model/lanes";
import { patchMarks } from "@/lib/model/secrets";
import type { FoundAgentView } from "@/lib/model/views/lane-setup";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { readLastWord } from "./last-word";
import { changeSettings, laneNamed, type OwnLane, readSettings } from "./settings";

export interface OwnLaneView extends Omit<OwnLane, "config"> {
  name: string;
  /** Why the server does not let this host serve the lane, as last heard. */
  refused: string | null;
  /** Only what has been set. */
  settings: Partial<Omit<LaneConfig, "env" | "secret_env">> & ReturnType<typeof variablesOf>;
}

/** The lanes that this host offers, which are kept in its settings file. */
export class OwnLanes {
  constructor(private readonly home: Home) {}

  list(): OwnLaneView[] {
    const lanes = Object.entries(readSettings(this.home).lanes).sort(([a], [b]) => a.localeCompare(b));
    return lanes.map(([name, lane]) => this.toView(name, lane));
  }

  show(name: string): OwnLaneView {
    return this.toView(...this.load(name));
  }

  add(input: Input<"lanes.add">): OwnLaneView {
    const { kind = "command", ...change } = parseInput(OPERATIONS["lanes.add"].input, input) as Input<"lanes.add">;
    if (kind === "manual") throw new Refusal("invalid", "A manual lane starts no worker, so add it on the server.");
    if (change.name === "none") throw new Refusal("invalid", '"none" means no assignee, and cannot name a lane.');
    if (laneNamed(readSettings(this.home), change.name)) {
      throw new Refusal("conflict", `This host has a lane "${change.name}" already.`);
    }
    return this.save({ kind, description: "", slots: 1, config: {} }, change);
  }

  update(input: Input<"lanes.update">): OwnLaneView {
    const change = parseInput(OPERATIONS["lanes.update"].input, input) as Input<"lanes.update">;
    return this.save(this.load(change.name)[1], change);
  }

  remove(wanted: string): OwnLaneView {
    const [name, lane] = this.load(wanted);
    const { [name]: _removed, ...lanes } = readSettings(this.home).lanes;
    changeSettings(this.home, { lanes });
    return this.toView(name, lane);
  }

  discover(env: Environment): Promise<FoundAgentView[]> {
    const lanes = this.list().map(({ name, kind, settings }) => ({ name, kind, profile: settings.profile ?? null }));
    return findAgents(env, { lanes });
  }

  private load(wanted: string): [string, OwnLane] {
    const name = wanted.trim().toLowerCase();
    const lane = laneNamed(readSettings(this.home), name);
    if (!lane) throw new Refusal("not_found", `This host has no lane "${wanted}". \`muster runner lanes\` lists them.`);
    return [name, lane];
  }

  private save(
    current: OwnLane,
    { name, description, slots, env, secret_env, ...settings }: Input<"lanes.update">,
  ): OwnLaneView {
    const changed = Object.keys(given({ ...settings, env })) as LaneSetting[];
    const boards = changed.find((setting) => BOARD_SETTINGS.includes(setting));
    if (boards) {
      const message = `A lane's ${boards} is the same on every host. Set it on the server: muster lanes set ${name}`;
      throw new Refusal("invalid", message, { field: boards });
    }
    const config = {
      ...current.config,
      ...given(settings),
      env: field.patchEnvironment(current.config.env ?? {}, env),
    };
    const variables = [...Object.keys(config.env), ...(config.pass_env ?? [])];
    config.secret_env = patchMarks(config.secret_env ?? {}, { env, secret_env }, variables);
    checkConfig(current.kind, { ...DEFAULT_LANE_CONFIG, ...config }, changed);
    const lane = { ...current, ...given({ description, slots: slots === null ? 1 : slots }), config };
    changeSettings(this.home, { lanes: { ...readSettings(this.home).lanes, [name]: lane } });
    return this.toView(name, lane);
  }

  private toView(name: string, { config, ...lane }: OwnLane): OwnLaneView {
    const { env: _values, secret_env: _marks, ...settings } = config;
    const refused = readLastWord(this.home).refused.find((one) => one.lane === name)?.reason ?? null;
    return { name, ...lane, refused, settings: { ...settings, ...variablesOf(config) } };
  }
}
