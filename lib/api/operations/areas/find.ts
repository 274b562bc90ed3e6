import * as search from "@/lib/cards/search";
import * as dashboard from "@/lib/views/board";

export const FIND_OPERATIONS = {
  "cards.search": search.searchCards,
  "boards.graph": dashboard.boardGraph,
} as const;
