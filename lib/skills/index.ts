export { renderSkills } from "./render";
