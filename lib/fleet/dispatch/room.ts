import { type Load, loadInUse, loadOwnHost } from "@/lib/fleet";
import type { HostView } from "@/lib/model/views/hosts";
import type { Context } from "@/lib/platform/context";
import type { Lane } from "@/lib/platform/db";

/** What a host could take on now. */
export interface Room {
  host: HostView;
  load: Load;
  free: number;
  /** The free slots of each lane that the host serves. */
  laneFree: Map<string, number>;
}

export async function roomOn(ctx: Context, name: string, lanes: Lane[]): Promise<Room> {
  const load = await loadInUse(ctx);
  const host = await loadOwnHost(ctx, name, lanes, load);
  const served = host.lanes.filter(({ refused }) => !refused);
  return {
    host,
    load,
    free: host.slots - host.running,
    laneFree: new Map(served.map(({ name, slots, running }) => [name, slots - running])),
  };
}
