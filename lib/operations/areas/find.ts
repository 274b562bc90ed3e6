import * as dashboard from "@/lib/dashboard";
import * as search from "@/lib/search";

export const FIND_OPERATIONS = {
  "cards.search": search.searchCards,
  "boards.graph": dashboard.boardGraph,
} as const;
