import * as search from "@/lib/search";

export const FIND_OPERATIONS = {
  "cards.search": search.searchCards,
} as const;
