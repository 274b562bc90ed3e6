export { apiAddress, type Endpoint, ForeignAnswer, GitHubApi, GitHubError, nullIfMissing, tokenOf } from "./api";
export { readContract } from "./contract";
export { checkRuns } from "./results";
export { waitAfter } from "./trouble";
