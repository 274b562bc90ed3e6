import { list, variable } from "../../options";
import type { Spellings } from "../../plain";
import { dollars } from "./budget";

/** For the lanes of the server, and for those of another host. */
export const LANE_FIELDS: Spellings<"lanes.update"> = {
  roles: "--role <roles>",
  finish_on_exit: { helpOff: "the worker reports through the CLI" },
  hermes_aliases: { helpOff: "give it the MUSTER_ variables only" },
  url: { help: "the address of an A2A peer; its bearer token is the lane's variable A2A_TOKEN" },
  daily_usd: { parse: dollars },
  toolsets: {
    help: "any of read, edit, terminal and web; all; or none for the board's tools only",
    parse: list,
    read: (names: string[]) => (names.join() === "all" ? null : names),
  },
  env: [
    { flag: "--unset-env <name>", help: "remove a variable of the lane's workers; repeatable", parse: unset },
    { flag: "--env <name=value>", help: "a variable for the lane's workers; repeatable", parse: variable },
  ],
};

function unset(name: string, earlier?: Record<string, null>): Record<string, null> {
  return { ...earlier, [name]: null };
}
