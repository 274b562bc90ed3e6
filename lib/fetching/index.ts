export { showNetwork, updateNetwork } from "./allow-list";
export { type Fetched, fetchUntrusted } from "./fetch";
