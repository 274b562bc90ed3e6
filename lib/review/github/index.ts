export { readContract } from "./contract";
