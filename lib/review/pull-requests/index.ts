export { awaitPullRequest, headBranchOf } from "./standing";
export { duePullRequests, tendPullRequest } from "./tend";
