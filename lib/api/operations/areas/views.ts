import { boardMatches } from "@/lib/views/board";
import { listViews, removeView, saveView } from "@/lib/views/saved";

export const VIEW_OPERATIONS = {
  "boards.matches": boardMatches,
  "views.list": listViews,
  "views.save": saveView,
  "views.remove": removeView,
} as const;
