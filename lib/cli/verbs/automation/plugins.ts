import type { Command } from "@commander-js/extra-typings";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { oneLine, section, table } from "../../text";

export function pluginVerbs(program: Command, session: Session): void {
  const plugins = verb(program, "plugins", "List plugins, and offer or withdraw their blueprints");

  verb(plugins, "list", "List plugins", { isDefault: true }).action(async () =>
    session.report(await session.call("plugins.list", {}), (all) => [
      ...table(
        ["NAME", "STATE", "LANE", "BLUEPRINTS"],
        all.map((one) => [
          one.name,
          one.enabled ? "enabled" : "disabled",
          one.lane ? "yes" : "no",
          one.blueprints.join(", ") || null,
        ]),
        "The plugins folder has no plugins.",
      ),
      ...section(
        "Problems",
        all.flatMap(({ name, problems }) => problems.map((cause) => oneLine(`${name}: ${cause}`))),
      ),
    ]),
  );

  writeVerb(plugins, "enable", "Offer a plugin's blueprints")
    .argument("<name>")
    .action(async (name) =>
      session.report(await session.write("plugins.update", { name, enabled: true }), () => `Enabled ${name}.`),
    );

  writeVerb(plugins, "disable", "Stop offering a plugin's blueprints")
    .argument("<name>")
    .action(async (name) =>
      session.report(
        await session.write("plugins.update", { name, enabled: false }),
        () => `Disabled the blueprints of ${name}. Its jobs and lanes keep running.`,
      ),
    );
}
