import { importHermes } from "@/lib/upkeep/hermes-import";

export const IMPORT_OPERATIONS = {
  "import.hermes": importHermes,
} as const;
