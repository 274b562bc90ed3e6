export { addGate, listGates, removeGate, updateGate } from "./manage";
