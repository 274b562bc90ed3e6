import { once } from "node:events";
import { inspect } from "node:util";
import { z } from "zod";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { CannotConfine } from "@/lib/platform/confinement";
import type { Driver, DriverSetting, Turn, TurnEnd } from "../driver";
import { Excerpt } from "../excerpt";
import type { Plugin, PluginResult } from "./api";
import { KEPT_CHARACTERS, pluginTurn } from "./facade";
import { loadPlugin } from "./load";

const ERROR_CHARACTERS = 1000;

const pluginResult: z.ZodType<PluginResult> = z.union([
  z.object({
    error: z.string(),
    cause: z.enum(["rate_limited", "unauthorized"]).optional(),
    retryAfterSeconds: z.number().positive().optional(),
  }),
  z.object({ reply: z.string() }),
]);

/** Hands each turn to the spawn function of a module in the plugins folder. */
export function createPluginDriver(setting: DriverSetting): Driver {
  const name = setting.assignment.lane.config.plugin ?? "";
  let plugin: Plugin | undefined;
  let current: AbortController | undefined;

  const failure = (what: string): TurnEnd => ({
    outcome: "spawn_failed",
    error: clip(`The plugin "${name}" ${what}`, ERROR_CHARACTERS),
  });

  async function callPlugin(turn: Turn, signal: AbortSignal): Promise<TurnEnd> {
    try {
      plugin ??= await loadPlugin(setting.pluginsFolder, name);
      signal.throwIfAborted();
      const returned = (await plugin.spawn(pluginTurn(setting, turn, signal))) ?? { reply: "" };
      const { data } = pluginResult.safeParse(returned);
      return data ? toTurnEnd(data) : failure(`must return { reply } or { error }, not ${inspect(returned)}`);
    } catch (error) {
      if (error instanceof CannotConfine) throw error;
      if (plugin && !signal.aborted) await setting.output.write(`${inspect(error)}\n`);
      return failure(`${plugin ? "threw" : "could not be loaded"}: ${messageOf(error)}`);
    }
  }

  return {
    graceSeconds: 5,
    async runTurn(turn) {
      const controller = new AbortController();
      current = controller;
      // A plugin that ignores the signal must not hold the run open.
      const cutShort = once(controller.signal, "abort").then((): TurnEnd => ({ reply: "" }));
      try {
        return await Promise.race([cutShort, callPlugin(turn, controller.signal)]);
      } finally {
        controller.abort();
      }
    },
    endTurn: async () => current?.abort(),
    close: async () => current?.abort(),
  };
}

function toTurnEnd(result: PluginResult): TurnEnd {
  if ("reply" in result) {
    const reply = new Excerpt(KEPT_CHARACTERS, KEPT_CHARACTERS);
    reply.add(result.reply);
    return { reply: reply.toString() };
  }
  return {
    outcome: result.cause ?? "crashed",
    error: clip(result.error, ERROR_CHARACTERS),
    retry_after_seconds: result.retryAfterSeconds && Math.ceil(result.retryAfterSeconds),
  };
}
