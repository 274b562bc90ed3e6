import { type Actor, can } from "@/lib/model/access";
import { mayErase } from "@/lib/model/erase";

export const SECTION_LABELS = {
  boards: "Boards",
  repositories: "Repositories",
  lanes: "Lanes",
  hosts: "Hosts",
  gates: "Gates",
  forms: "Forms",
  models: "Models",
  notifications: "Notifications",
  network: "Network",
  folders: "Folders",
  backups: "Backups",
  erase: "Erase",
  import: "Import",
  people: "People",
  account: "Account",
};
export type SettingsSection = keyof typeof SECTION_LABELS;

const FOR_ADMINS: SettingsSection[] = [
  "repositories",
  "hosts",
  "gates",
  "models",
  "network",
  "folders",
  "backups",
  "import",
  "people",
];

export function sectionsFor(actor: Pick<Actor, "kind" | "permissions">): SettingsSection[] {
  return (Object.keys(SECTION_LABELS) as SettingsSection[]).filter((section) => {
    if (section === "erase") return mayErase(actor);
    return section === "forms" ? can(actor, "administer") : !FOR_ADMINS.includes(section) || can(actor, "install");
  });
}
