/** The variable of an a2a lane that holds its bearer token. A name that ends in it will do too. */
export const PEER_TOKEN = "A2A_TOKEN";

/** How long a peer's task may show no change, in a lane that sets no longest silence. */
export const PEER_QUIET_SECONDS = 1800;
