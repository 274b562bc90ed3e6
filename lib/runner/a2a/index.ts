export { PeerDriver } from "./driver";
