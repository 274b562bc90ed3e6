export { findSkillFiles, type SkillFile } from "./find";
export { flagKey } from "./flag";
export { attempt, locateSkill, type SkillText, skillKey, toSkillText } from "./installed";
export { listSkills } from "./list";
export { keepSkill, skillsOfRun, useSkill } from "./load";
export { frontMatterOf, mentions, readSkill, type Skill } from "./read";
export { offerLearnedSkills, renderSkills, SKILL_CHARACTERS } from "./render";
export { noteVersion, recordOutcome, recordUse } from "./versions";
