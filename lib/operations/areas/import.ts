import { importHermes } from "@/lib/hermes-import";

export const IMPORT_OPERATIONS = {
  "import.hermes": importHermes,
} as const;
