import { isAgentKind } from "@/lib/model/lanes";
import { CommandDriver } from "./command-driver";
import type { Driver, DriverSetting } from "./driver";
import type { RunLink } from "./run-link";

/** Loaded on demand, so that a fleet of command lanes does not pay for the agents' SDK. */
export async function createDriver(setting: DriverSetting, link: RunLink): Promise<Driver> {
  const { kind } = setting.assignment.lane;
  if (isAgentKind(kind)) return (await import("./agents")).createAgentDriver(setting);
  if (kind === "plugin") return (await import("./plugins")).createPluginDriver(setting);
  if (kind === "a2a") return new (await import("./a2a")).PeerDriver(setting, link);
  if (kind === "manual") throw new Error(`this host no longer has the lane "${setting.assignment.lane.name}"`);
  return new CommandDriver(setting);
}
