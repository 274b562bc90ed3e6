export { acceptProposal, declineProposal } from "./decide";
export { createGraph } from "./graph";
export { listProposals } from "./proposals";
export { decomposeCard, specifyCard } from "./propose";
export { createSwarm } from "./swarm";
