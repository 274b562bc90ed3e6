import { type Codec, required } from "@/lib/model/json-codec";
import type { ConfineLevel, ConfinementAbility } from "@/lib/model/views/confinement";
import type { PauseView } from "@/lib/model/views/fleet";
import type { NamedFolder } from "@/lib/model/views/patches";
import type { Context, WriteContext } from "./context";

/** Values that apply to the whole install. */
interface Settings {
  pause: PauseView;
  host_slots: number;
  local_host: { labels: string[]; drained: boolean; confine?: ConfineLevel; can_confine?: ConfinementAbility };
  /** The name of the model for each purpose. */
  model_roles: Record<string, string>;
  /** Hosts that may be fetched from although they are not public. */
  fetch_allow: string[];
  /** Plugins whose blueprints are not offered. */
  disabled_plugins: string[];
  /** Where patches to config may be written. */
  patch_folders: NamedFolder[];
  job_defaults: { model: string | null; provider: string | null; timezone: string | null };
  /** Hermes profiles that an import found, which are offered as lanes. */
  proposed_profiles: { profile: string; root: string }[];
  /** The last update from Telegram that was dealt with. */
  telegram_update: { bot: string; id: number; at: number } | null;
}

const DEFAULTS: Settings = {
  pause: null,
  host_slots: 8,
  local_host: { labels: [], drained: false },
  model_roles: {},
  fetch_allow: [],
  disabled_plugins: [],
  patch_folders: [],
  job_defaults: { model: null, provider: null, timezone: null },
  proposed_profiles: [],
  telegram_update: null,
};

const codecOf = <Key extends keyof Settings>(): Codec<string, Settings[Key]> => required();

export async function readSetting<Key extends keyof Settings>(ctx: Context, key: Key): Promise<Settings[Key]> {
  const row = await ctx.db.direct.one("Setting", { key });
  return row ? codecOf<Key>().read(row.value) : DEFAULTS[key];
}

export async function writeSetting<Key extends keyof Settings>(
  ctx: WriteContext,
  key: Key,
  setting: Settings[Key],
): Promise<void> {
  const value = codecOf<Key>().write(setting);
  await ctx.db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}
