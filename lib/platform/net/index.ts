export { type Fetched, type FetchOptions, fetchUntrusted } from "./fetch";
export { type Answer, POST_LIMIT_SECONDS, postUntrusted } from "./post";
