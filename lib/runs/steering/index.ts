export { collectNotices } from "./collect";
export { CONTEXT_COMMENTS, markContextRead } from "./reading";
