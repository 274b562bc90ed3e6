import { type Actor, can } from "@/lib/model/access";

export const SECTION_LABELS = { boards: "Boards", lanes: "Lanes", people: "People", account: "Account" };
export type SettingsSection = keyof typeof SECTION_LABELS;

export function sectionsFor(actor: Pick<Actor, "permissions">): SettingsSection[] {
  return (Object.keys(SECTION_LABELS) as SettingsSection[]).filter(
    (section) => section !== "people" || can(actor, "install"),
  );
}
