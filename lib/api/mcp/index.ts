export { serveMcpRequest } from "./http";
export { serveMcpStdio } from "./stdio";
