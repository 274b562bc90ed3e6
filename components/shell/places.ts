import {
  Activity,
  BookOpen,
  CalendarClock,
  ChartLine,
  ClipboardList,
  Eye,
  Inbox,
  type LucideIcon,
  MessagesSquare,
  Repeat,
  Search,
  Server,
  Settings,
  SquareKanban,
  Workflow,
} from "lucide-react";
import type { Role } from "@/lib/model/access";
import { boardPath, graphPath } from "@/lib/model/paths";

interface Entry {
  label: string;
  icon: LucideIcon;
  /** A function for a page of the current board. */
  path: string | ((board: string) => string);
  /** Pressed after G. */
  key: string;
}

/** Every page that the navigation, the palette and the G keys lead to. */
const PLACES = {
  board: { label: "Board", icon: SquareKanban, path: boardPath, key: "b" },
  review: { label: "Review", icon: Eye, path: "/review", key: "r" },
  inbox: { label: "Inbox", icon: Inbox, path: "/inbox", key: "i" },
  runs: { label: "Runs", icon: Activity, path: "/runs", key: "u" },
  fleet: { label: "Fleet", icon: Server, path: "/fleet", key: "f" },
  jobs: { label: "Jobs", icon: CalendarClock, path: "/cron", key: "j" },
  conversations: { label: "Conversations", icon: MessagesSquare, path: "/conversations", key: "c" },
  loops: { label: "Loops", icon: Repeat, path: "/loops", key: "l" },
  insights: { label: "Insights", icon: ChartLine, path: "/insights", key: "n" },
  learn: { label: "Learn", icon: BookOpen, path: "/learn", key: "e" },
  graph: { label: "Graph", icon: Workflow, path: graphPath, key: "d" },
  requests: { label: "My requests", icon: ClipboardList, path: "/requests", key: "m" },
  search: { label: "Search", icon: Search, path: "/search", key: "/" },
  settings: { label: "Settings", icon: Settings, path: "/settings", key: "s" },
} satisfies Record<string, Entry>;

export type PlaceName = keyof typeof PLACES;

export interface Place extends Omit<Entry, "path"> {
  name: PlaceName;
  href: string;
}

/** The first row with one of a person's roles says what leads. The other places follow in the table's order. */
const LEADING: [Role, PlaceName[]][] = [
  ["admin", []],
  ["orchestrator", ["board", "inbox"]],
  ["reviewer", ["review", "inbox"]],
  ["member", ["requests", "inbox"]],
];

export function placesFor(roles: readonly Role[], board?: string): Place[] {
  const leading = LEADING.find(([role]) => roles.includes(role))?.[1] ?? [];
  return [...new Set([...leading, ...(Object.keys(PLACES) as PlaceName[])])].flatMap((name) => {
    const { path, ...entry }: Entry = PLACES[name];
    const href = typeof path === "string" ? path : board && path(board);
    return href ? [{ ...entry, name, href }] : [];
  });
}

/** The graph's address starts with the board's, so the longest match wins. */
export function placeAt(places: Place[], pathname: string): Place | undefined {
  return places.filter(({ href }) => pathname.startsWith(href)).sort((a, b) => b.href.length - a.href.length)[0];
}
