export { type ContractReading, readContract } from "./contract";
