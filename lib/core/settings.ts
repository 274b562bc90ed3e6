import { fromJson } from "@/lib/model/json";
import type { PauseView } from "@/lib/model/views/fleet";
import type { Context, WriteContext } from "./context";

/** Values that apply to the whole install. */
interface Settings {
  pause: PauseView;
  host_slots: number;
}

const DEFAULTS: Settings = { pause: null, host_slots: 8 };

export async function readSetting<Key extends keyof Settings>(ctx: Context, key: Key): Promise<Settings[Key]> {
  const row = await ctx.db.setting.findUnique({ where: { key } });
  return row ? fromJson<Settings[Key]>(row.value) : DEFAULTS[key];
}

export async function writeSetting<Key extends keyof Settings>(
  ctx: WriteContext,
  key: Key,
  setting: Settings[Key],
): Promise<void> {
  const value = JSON.stringify(setting);
  await ctx.db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}
