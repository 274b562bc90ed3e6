export { findSkillFiles } from "./find";
export { flagKey } from "./flag";
export { attempt, locateSkill, skillKey, toSkillText } from "./installed";
export { frontMatterOf, mentions, readSkill, type Skill } from "./read";
export { offerLearnedSkills, renderSkills, SKILL_CHARACTERS } from "./render";
export { noteVersion, recordOutcome, recordUse } from "./versions";
