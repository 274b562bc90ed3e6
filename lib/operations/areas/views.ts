import { boardMatches } from "@/lib/dashboard";
import { listViews, removeView, saveView } from "@/lib/saved-views";

export const VIEW_OPERATIONS = {
  "boards.matches": boardMatches,
  "views.list": listViews,
  "views.save": saveView,
  "views.remove": removeView,
} as const;
