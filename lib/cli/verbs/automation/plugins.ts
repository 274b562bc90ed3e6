import type { Output } from "@/lib/api/operations/types";
import { group, plain } from "../../plain";
import { oneLine, section, tableOf } from "../../text";

export const pluginVerbs = group("plugins", "List plugins, and offer or withdraw their blueprints", [
  plain("list", "plugins.list", formatPlugins, { isDefault: true }),
  plain("enable <name>", "plugins.update", (_, { name }) => `Enabled ${name}.`, {
    summary: "Offer a plugin's blueprints",
    only: { enabled: true },
  }),
  plain(
    "disable <name>",
    "plugins.update",
    (_, { name }) => `Disabled the blueprints of ${name}. Its jobs and lanes keep running.`,
    {
      summary: "Stop offering a plugin's blueprints",
      only: { enabled: false },
    },
  ),
]);

function formatPlugins(plugins: Output<"plugins.list">): string[] {
  const format = tableOf<(typeof plugins)[number]>("The plugins folder has no plugins.", {
    NAME: "name",
    STATE: (plugin) => (plugin.enabled ? "enabled" : "disabled"),
    LANE: (plugin) => (plugin.lane ? "yes" : "no"),
    BLUEPRINTS: "blueprints",
  });
  const problems = plugins.flatMap(({ name, problems }) => problems.map((cause) => oneLine(`${name}: ${cause}`)));
  return [...format(plugins), ...section("Problems", problems)];
}
