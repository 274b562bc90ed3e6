import { listLoops, showManifest } from "@/lib/manifest";

export const MANIFEST_OPERATIONS = {
  "manifest.list": listLoops,
  "manifest.show": showManifest,
} as const;
