import type { Status } from "./statuses";

/** Stands for "no assignee" wherever a name is expected. No name can start with a dash. */
export const NOBODY = "-";

/** How many cards of a column, or of one lane's part of it, come with the page. */
export const COLUMN_PAGE = 25;
export const LANE_PAGE = 6;
/** The lanes whose cards come with the page. The others are read when they are shown. */
export const LANES_AT_FIRST = 10;

/** A text filter considers this many cards, open ones first, and says so when more match. */
export const MOST_TEXT_MATCHES = 10_000;

export interface BoardFilter {
  assignee?: string;
  tenant?: string;
  priority?: number;
  q?: string;
  problems?: boolean;
  unlanded?: boolean;
}

/** The settings that the URL of a board's page holds. */
export interface ViewSettings extends BoardFilter {
  view?: "list";
  group?: "lane";
}

const FILTER_KEYS = ["assignee", "tenant", "priority", "q", "problems", "unlanded"] as const;
const VIEW_KEYS = [...FILTER_KEYS, "view", "group"] as const;

/** A column, or one lane's part of it. */
export interface Cell {
  status: Status;
  lane?: string;
}

export function laneOf(card: { assignee: string | null }): string {
  return card.assignee ?? NOBODY;
}

export function isFiltered(filter: BoardFilter): boolean {
  return FILTER_KEYS.some((key) => filter[key] !== undefined && filter[key] !== false);
}

/** Ignores invalid parameters, so that a mangled URL still shows a board. */
export function parseView(params: Pick<URLSearchParams, "get">): ViewSettings {
  const text = (key: string): string =>
    (params.get(key) ?? "")
      .replace(/\p{Cc}/gu, " ")
      .slice(0, 200)
      .trim();
  const priority = Number(text("priority") || Number.NaN);
  return {
    ...(text("assignee") && { assignee: text("assignee").toLowerCase() }),
    ...(text("tenant") && { tenant: text("tenant") }),
    ...(priority === (priority | 0) && { priority }),
    ...(text("q") && { q: text("q") }),
    ...(["1", "true"].includes(text("problems")) && { problems: true }),
    ...(["1", "true"].includes(text("unlanded")) && { unlanded: true }),
    ...(text("view") === "list" && { view: "list" }),
    ...(text("group") === "lane" && { group: "lane" }),
  };
}

/** The query string with its question mark, or an empty string. Equal settings give equal text. */
export function viewQuery(settings: ViewSettings): string {
  const params = new URLSearchParams();
  for (const key of VIEW_KEYS) {
    const value = settings[key];
    if (value !== undefined && value !== false && value !== "") params.set(key, value === true ? "1" : String(value));
  }
  const query = params.toString();
  return query && `?${query}`;
}

export type SnapshotInput = { board: string } & Omit<ViewSettings, "view">;

/** The board and the list show the same cards, so they share one snapshot. */
export function snapshotInput(board: string, { view: _view, ...rest }: ViewSettings): SnapshotInput {
  return { board, ...rest };
}
