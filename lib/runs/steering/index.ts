export { CONTEXT_COMMENTS, markContextRead } from "./reading";
