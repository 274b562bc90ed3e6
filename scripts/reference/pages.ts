import { apiPage } from "./api";
import { cliPage } from "./cli";
import { toolsPage } from "./tools";

/** The generated pages of the manual, by their paths. */
export const PAGES: Record<string, string> = {
  "docs/reference/cli.md": cliPage(),
  "docs/reference/api.md": apiPage(),
  "docs/reference/tools.md": toolsPage(),
};
