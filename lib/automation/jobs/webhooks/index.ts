export { fireJobHook, verifyJobHook } from "./receive";
