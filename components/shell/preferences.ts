// Kept in cookies, so that the server renders with them.
import type { BoardView } from "@/lib/model/views/fleet";

export const THEME_COOKIE = "muster_theme";
export const BOARD_COOKIE = "muster_board";

const YEAR_SECONDS = 365 * 86_400;

export function remember(cookie: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on a plain-http address.
  document.cookie = `${cookie}=${encodeURIComponent(value)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

export function preferredBoard(boards: BoardView[], slug: string | undefined): BoardView | undefined {
  const open = boards.filter((board) => !board.archived);
  return open.find((board) => board.slug === slug) ?? open[0];
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  remember(THEME_COOKIE, dataset.theme);
}
