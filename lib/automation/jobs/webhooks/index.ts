export { fireJobHook, type HookAnswer, type SignedHook, verifyJobHook } from "./receive";
export { setJobWebhook } from "./secret";
