import type { Blueprint } from "../blueprint";
import { DAILY } from "./daily";
import { DOC_WATCH } from "./doc-watch";
import { FLEET_BLUEPRINTS } from "./fleet";
import { HABITS } from "./habits";
import { VAULT_SYNC } from "./vault";
import { WATCHES } from "./watches";

/** No key here has a colon, and every other blueprint's does, so none of these can be replaced. */
export const BUILT_IN: readonly Blueprint[] = [
  ...FLEET_BLUEPRINTS,
  DOC_WATCH,
  VAULT_SYNC,
  ...DAILY,
  ...WATCHES,
  ...HABITS,
];
