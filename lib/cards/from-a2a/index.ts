export { receiveMessage } from "./receive";
export { cancelInbound, listInbound, showInbound } from "./track";
