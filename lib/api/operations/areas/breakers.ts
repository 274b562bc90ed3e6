import { grantMore, showUsage } from "@/lib/runs/breakers";

export const BREAKER_OPERATIONS = {
  "cards.grant": grantMore,
  "cards.usage": showUsage,
} as const;
