import { SECRET_FLAGS, VARIABLE_FLAGS } from "../../input/variables";
import { list } from "../../options";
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
  network: {
    flag: "--network <hosts>",
    help: "when strict, the only hosts that it reaches besides the board, such as api.example.com; none; or any",
    parse: list,
    read: (hosts: string[]) => (hosts.join() === "any" ? null : hosts),
  },
  readable: "--readable <path>",
  writable: "--writable <path>",
  env: VARIABLE_FLAGS,
  secret_env: SECRET_FLAGS,
};
