import { type Actor, can } from "@/lib/model/access";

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

export function sectionsFor(actor: Pick<Actor, "permissions">): SettingsSection[] {
  return (Object.keys(SECTION_LABELS) as SettingsSection[]).filter((section) =>
    section === "forms" ? can(actor, "administer") : !FOR_ADMINS.includes(section) || can(actor, "install"),
  );
}
