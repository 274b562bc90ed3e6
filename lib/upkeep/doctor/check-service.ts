import { existsSync } from "node:fs";
import { dispatcherState, loadClocks } from "@/lib/fleet";
import { CLOCKS } from "@/lib/model/clocks";
import { messageOf } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import { configOf } from "@/lib/model/lanes";
import { activeAdmins } from "@/lib/people/accounts";
import { type Context, readSetting } from "@/lib/platform/context";
import { systemClock } from "@/lib/platform/system/clock";
import { withDeadline } from "@/lib/platform/system/deadline";
import { holdersOf } from "@/lib/platform/system/locks";
import { findPrograms } from "@/lib/platform/system/programs";
import { liveServer } from "@/lib/platform/system/server-record";
import type { Site } from "@/lib/upkeep/backups";
import { type Finding, ok, problem, warning } from "./finding";

const ANSWER_SECONDS = 10;
const RESTART = "See its log, and restart Muster.";

/** The program that each kind of lane starts its agent with. */
const PROGRAMS: Record<string, string> = {
  hermes: "hermes",
  opencode: "opencode",
  claude: "claude-agent-acp",
  codex: "codex-acp",
};

export async function checkWeb({ home }: Site): Promise<Finding[]> {
  const [restorer] = holdersOf(home, "swap");
  if (restorer) return [warning(`Process ${restorer.pid} is restoring a backup.`, "Wait for it to end.")];
  const server = liveServer(home);
  if (!server) return [warning("The web server is not running.", "Start it with `muster up`.")];
  try {
    const { database } = await withDeadline(systemClock, { seconds: ANSWER_SECONDS }, async (signal) => {
      const response = await fetch(`${server.url}/api/health`, { signal });
      return (await response.json()) as { database?: boolean };
    });
    if (database) return [ok(`The web server answers at ${server.url}.`)];
    return [problem(`The web server at ${server.url} cannot read the database.`, RESTART)];
  } catch (error) {
    return [
      problem(`The web server (process ${server.pid}) does not answer at ${server.url}: ${messageOf(error)}.`, RESTART),
    ];
  }
}

export async function checkWorkers(ctx: Context): Promise<Finding[]> {
  const pause = await readSetting(ctx, "pause");
  const paused = pause
    ? [warning(`Everything is paused${pause.reason ? `: ${pause.reason}` : ""}.`, "Run `muster resume --all`.")]
    : [];
  if (!(await dispatcherState(ctx)).alive) {
    const report = liveServer(ctx.app.home) ? problem : warning;
    return [
      report("The dispatcher is not running, so no card starts.", "Start it with `muster up`, or `muster daemon`."),
      ...paused,
    ];
  }
  const ailing = (await loadClocks(ctx, true))
    .filter(({ state }) => state === "down" || state === "failing")
    .map(({ name, state, error }) =>
      problem(`${CLOCKS[name].label} is ${state}${error ? `: ${error}` : "."}`, RESTART),
    );
  return [...(ailing.length > 0 ? ailing : [ok("The dispatcher and every other clock are running.")]), ...paused];
}

/** Goes by this shell's environment, which may differ from the server's; so these are warnings. */
export async function checkSetup({ db, app: { env } }: Context): Promise<Finding[]> {
  const findings: Finding[] = [];
  const lanes = await db.lane.findMany({ orderBy: { name: "asc" } });
  for (const lane of lanes.filter(({ remote }) => !remote)) {
    const config = configOf(lane);
    const program = config.program ?? PROGRAMS[lane.kind];
    const laneEnv = { ...env, ...config.env };
    if (program && !(program.includes("/") ? existsSync(program) : findPrograms(program, laneEnv).length > 0)) {
      const fix = `Install it, or name it with --program. \`muster lanes test ${lane.name}\` tries the lane on the server.`;
      findings.push(warning(`The lane ${lane.name} needs ${program}, which this shell does not find.`, fix));
    }
    const unset = config.pass_env.filter((name) => !env[name]);
    if (unset.length > 0) {
      findings.push(
        warning(
          `The lane ${lane.name} passes on ${unset.join(", ")}, which this shell lacks.`,
          "See that the server's environment has it.",
        ),
      );
    }
  }
  const models = await db.model.findMany({ orderBy: { name: "asc" } });
  for (const { name, keyVariable } of models.filter((model) => model.keyVariable && !env[model.keyVariable])) {
    findings.push(
      warning(
        `The model ${name} takes its key from ${keyVariable}, which this shell lacks.`,
        "See that the server's environment has it.",
      ),
    );
  }
  if (lanes.length === 0)
    findings.push(
      warning("There is no lane, so nothing works on cards.", "`muster lanes discover` finds your agents."),
    );
  if ((await activeAdmins({ db })).length === 0) {
    findings.push(
      warning("There is no admin, so nobody hears of a failed backup.", "Add one: muster users add NAME --role admin"),
    );
  }
  return findings.length > 0
    ? findings
    : [ok(`Nothing is missing for ${plural(lanes.length, "lane")} and ${plural(models.length, "model")}.`)];
}
