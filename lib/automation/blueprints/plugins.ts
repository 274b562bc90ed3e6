import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type PluginView, pluginView } from "@/lib/model/views/blueprints";
import { type Context, read, readSetting, type SeenGuard, write, writeSetting } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { type InstalledPlugin, installedPlugins } from "./from-plugins";

export const listPlugins = read({
  summary: "List plugins",
  route: "GET /plugins",
  access: ["install"],
  input: z.strictObject({}),
  output: z.array(pluginView),
  async run(ctx) {
    const disabled = await readSetting(ctx, "disabled_plugins");
    return installedPlugins(ctx.app.home).map((plugin) => toPluginView(plugin, !disabled.includes(plugin.name)));
  },
});

const pluginGuard: SeenGuard<{ name: string }> = {
  async look(ctx, { name }) {
    const enabled = !(await readSetting(ctx, "disabled_plugins")).includes(name);
    return { subject: `The plugin "${name}"`, facts: toPluginView(loadPlugin(ctx, name), enabled) };
  },
};

export const updatePlugin = write({
  summary: "Enable or disable a plugin's blueprints. Jobs that were made from them keep running",
  route: "PATCH /plugins/{name}",
  access: ["install"],
  guard: pluginGuard,
  input: z.strictObject({ name: field.label, enabled: z.boolean() }),
  output: pluginView,
  async run(ctx, { name, enabled }) {
    const plugin = loadPlugin(ctx, name);
    const others = (await readSetting(ctx, "disabled_plugins")).filter((one) => one !== name);
    await writeSetting(ctx, "disabled_plugins", enabled ? others : [...others, name]);
    await appendEvent(ctx, { kind: "plugin_updated", payload: { plugin: name, enabled } });
    return toPluginView(plugin, enabled);
  },
});

function loadPlugin({ app }: Context, name: string): InstalledPlugin {
  const plugin = installedPlugins(app.home).find((one) => one.name === name);
  if (!plugin) throw new Refusal("not_found", `There is no plugin "${name}" in the plugins folder.`);
  return plugin;
}

function toPluginView({ name, lane, found }: InstalledPlugin, enabled: boolean): PluginView {
  const blueprints = found.blueprints.map(({ key }) => key);
  return { name, enabled, lane, blueprints, problems: found.problems.map(({ cause }) => cause) };
}
