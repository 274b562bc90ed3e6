export { addSample } from "./add";
export { removeSample } from "./remove";
