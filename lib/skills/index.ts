export { findSkillFiles, type SkillFile } from "./find";
export { mentions, readSkill, type Skill } from "./read";
export { renderSkills } from "./render";
