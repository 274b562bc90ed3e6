import { type Actor, can, type Permission } from "@/lib/model/access";
import type { NewJob } from "@/lib/model/jobs";
import type { BlueprintView, Slot } from "@/lib/model/views/blueprints";

/** The checked values of a blueprint's slots. */
export interface Filled {
  /** Empty for an optional slot that was left blank. */
  get(slot: string): string;
  /** The values of the first time slot and the first weekdays slot, as fields of a cron line. */
  minute: string;
  hour: string;
  dow: string;
  /** The cron line that those three fields make. */
  cron: string;
  timezone: string;
}

export interface Blueprint extends Omit<BlueprintView, "allowed"> {
  /** The permission that the blueprint's user needs, besides that to ask for a job. */
  permission?: Permission;
  /** The name, zone, lane and addresses are added to what this gives. */
  job(values: Filled): NewJob;
}

export function toBlueprintView(actor: Actor, blueprint: Blueprint): BlueprintView {
  const { key, title, description, category, source, needs, slots, permission } = blueprint;
  const allowed = (can(actor, "create") || can(actor, "route")) && (!permission || can(actor, permission));
  return { key, title, description, category, source, needs, allowed, slots };
}

export function slot(fields: Pick<Slot, "name" | "type" | "label"> & Partial<Slot>): Slot {
  const { name, type, label, default: fallback = null, options = [], optional = false, help = null } = fields;
  return { name, type, label, default: fallback, options, optional, help };
}
