import { decideHeld, listHeld, showDiff } from "./doc-watch/held";
import { forgetSite, listSites, scanDocs, showScan, stopScan, workScan } from "./doc-watch/sites";
import { listMemory } from "./memory/list";
import { approvePatch, declinePatch, revertPatch } from "./patches/decide";
import { addFolder, listFolders, removeFolder } from "./patches/folders";
import { listPatches, showPatch } from "./patches/list";
import { proposePatch } from "./patches/propose";
import { listTargets, readTarget } from "./patches/read-targets";
import { listSkills } from "./skills/list";
import { keepSkill, skillsOfRun, useSkill } from "./skills/load";

export const OPERATIONS = {
  "docs.scan": scanDocs,
  "docs.progress": showScan,
  "docs.work": workScan,
  "docs.stop": stopScan,
  "docs.sites": listSites,
  "docs.forget": forgetSite,
  "docs.held": listHeld,
  "docs.diff": showDiff,
  "docs.decide": decideHeld,

  "memory.list": listMemory,

  "patchFolders.list": listFolders,
  "patchFolders.add": addFolder,
  "patchFolders.remove": removeFolder,
  "patches.targets": listTargets,
  "patches.readTarget": readTarget,
  "patches.propose": proposePatch,
  "patches.list": listPatches,
  "patches.show": showPatch,
  "patches.approve": approvePatch,
  "patches.decline": declinePatch,
  "patches.revert": revertPatch,

  "runs.skills": skillsOfRun,
  "skills.list": listSkills,
  "skills.load": useSkill,
  "skills.keep": keepSkill,
} as const;
