import { listLoops, showManifest } from "@/lib/views/loops";

export const MANIFEST_OPERATIONS = {
  "manifest.list": listLoops,
  "manifest.show": showManifest,
} as const;
