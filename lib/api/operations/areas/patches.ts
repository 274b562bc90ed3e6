import { listMemory } from "@/lib/learning/memory";
import * as patches from "@/lib/learning/patches";
import * as skills from "@/lib/learning/skills";

export const PATCH_OPERATIONS = {
  "patches.targets": patches.listTargets,
  "patches.readTarget": patches.readTarget,
  "patches.propose": patches.proposePatch,
  "patches.list": patches.listPatches,
  "patches.show": patches.showPatch,
  "patches.approve": patches.approvePatch,
  "patches.decline": patches.declinePatch,
  "patches.revert": patches.revertPatch,
  "patchFolders.list": patches.listFolders,
  "patchFolders.add": patches.addFolder,
  "patchFolders.remove": patches.removeFolder,
  "skills.list": skills.listSkills,
  "skills.load": skills.useSkill,
  "skills.keep": skills.keepSkill,
  "runs.skills": skills.skillsOfRun,
  "memory.list": listMemory,
} as const;
