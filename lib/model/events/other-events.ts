import { z } from "zod";
import { ROLES } from "../access";
import { OUTCOMES } from "../outcomes";
import { flag, NO_PAYLOAD, number, payload, record, text, texts } from "./fields";

const named = payload({ name: text });
const pause = payload({ lane: text, reason: text.nullable(), until: number }).partial();

const BOARDS = {
  board_created: named,
  /** `env` holds the names of the variables, and never their values. */
  board_updated: payload({
    name: text,
    description: text,
    icon: text,
    color: text,
    default_workdir: text.nullable(),
    default_repo: text.nullable(),
    policy: record,
    env: texts,
    secret_env: record,
  }).partial(),
  board_paused: pause,
  board_resumed: pause,
  board_archived: NO_PAYLOAD,
  board_restored: NO_PAYLOAD,
  board_imported: payload({ from: text, exported_at: text.optional() }),
  form_added: payload({ form: text }),
  form_updated: payload({ form: text, fields: texts }),
  form_removed: payload({ form: text }),
};

const aboutHost = payload({ host: text });
const aboutRunner = payload({ host: text, runner: text });

/** Everyone who may read sees the kinds that start with `lane_` or `fleet_`. Other events with no board are for admins. */
const FLEET = {
  lane_added: payload({ lane: text, kind: text, host: text.optional() }),
  lane_updated: payload({ lane: text, fields: texts }),
  lane_paused: pause,
  lane_resumed: pause,
  lane_removed: payload({ lane: text }),
  fleet_updated: payload({ slots: number }),
  fleet_paused: pause,
  fleet_resumed: pause,
  fleet_runner_started: aboutRunner,
  fleet_runner_stopped: aboutRunner,
  fleet_host_joined: payload({ host: text, allowed_lanes: texts.nullable() }),
  fleet_host_updated: payload({
    host: text,
    drained: flag.optional(),
    allowed_lanes: texts.nullish(),
    add_lanes: texts.optional(),
    board_env: flag.optional(),
    labels: texts.optional(),
    confine: text.optional(),
  }),
  fleet_host_up: aboutHost,
  fleet_host_absent: aboutHost,
  fleet_host_revoked: aboutHost,
  fleet_host_removed: aboutHost,
  fleet_backups_updated: payload({ changed: texts }),
  fleet_backed_up: payload({ backup: text }),
  fleet_backup_failed: NO_PAYLOAD,
  fleet_backup_late: NO_PAYLOAD,
  fleet_restored: payload({ backup: text }),
  fleet_repaired: payload({ rules: texts }),
};

const roles = z.array(z.enum(ROLES));
const aboutTarget = payload({ address: text });

const PEOPLE = {
  person_added: payload({ name: text, roles, boards: texts.nullish() }),
  person_updated: payload({
    name: text,
    roles: roles.optional(),
    boards: texts.nullish(),
    disabled: flag.optional(),
    password_set: flag.optional(),
  }),
  person_link_made: named,
  token_made: payload({
    id: number,
    person: text,
    label: text.nullish(),
    board: text.nullish(),
    tenant: text.nullish(),
  }),
  token_revoked: payload({ id: number, person: text }),
  token_host_invited: payload({ host: text.optional() }),
  target_added: aboutTarget,
  target_updated: aboutTarget,
  target_removed: aboutTarget,
  delivery_failing: payload({ to: text, error: text }),
  delivery_recovered: payload({ to: text }),
  notice_delivered: NO_PAYLOAD,
  notice_dismissed: NO_PAYLOAD,
  telegram_paired: payload({ person: text }),
  telegram_unpaired: payload({ person: text }),
  polling_failing: payload({ error: text }),
  polling_recovered: NO_PAYLOAD,
};

const job = payload({ job: text, name: text });

/** What can happen to one job. */
export const JOB_EVENTS = {
  job_requested: job,
  job_scheduled: job,
  job_confirmed: job,
  job_changed: job.extend({ fields: texts }),
  job_paused: job.extend({ reason: text.nullable() }),
  job_stopped: job,
  job_removed: job,
  job_fired: job.extend({ firing: number, trigger: text }),
  job_skipped: job.extend({ firing: number, trigger: text.optional() }),
  job_missed: job.extend({ firing: number }),
  job_ran: job.extend({ firing: number, outcome: text }),
  job_card_ended: job.extend({ firing: number, outcome: text }),
};

const runEnded = payload({ outcome: z.enum(OUTCOMES) });

const AUTOMATION = {
  ...JOB_EVENTS,
  job_run_started: NO_PAYLOAD,
  job_run_ended: runEnded,
  job_defaults_changed: payload({ model: text.nullable(), provider: text.nullable(), timezone: text.nullable() }),
  conversation_changed: payload({ conversation: text }),
  conversation_run_started: NO_PAYLOAD,
  conversation_run_ended: runEnded,
  landing_run_started: NO_PAYLOAD,
  landing_run_ended: runEnded,
  plugin_updated: payload({ plugin: text, enabled: flag }),
};

const aboutSkill = payload({ skill: text, version: text });

const LEARNING = {
  skill_flagged: aboutSkill,
  skill_kept: aboutSkill,
  patch_folder_added: payload({ name: text, boards: texts.nullish() }),
  patch_folder_removed: named,
  docs_scan_requested: payload({ site: number, scan: number, url: text }),
  docs_scan_ended: payload({ site: number, scan: number, state: text }),
  docs_site_forgotten: payload({ url: text }),
};

const erasure = payload({ what: z.enum(["text", "file"]), attachment: number.optional() });

const SETTINGS = {
  gate_added: payload({ gate: text }),
  gate_updated: payload({ gate: text, fields: texts }),
  gate_removed: payload({ gate: text }),
  repo_added: named,
  repo_updated: payload({ name: text, fields: texts }),
  repo_removed: named,
  /** These two wake the hosts that wait for an event. */
  chore_asked: payload({ host: text, kind: text }),
  chore_done: payload({ host: text }),
  model_added: named,
  model_updated: named,
  model_removed: named,
  erase_started: erasure,
  erase_finished: erasure.extend({ cards: number, backups: number }),
  network_updated: payload({ add: texts, remove: texts }),
};

/** What happens to a board or to the whole install, and never to a card. */
export const OTHER_EVENTS = { ...BOARDS, ...FLEET, ...PEOPLE, ...AUTOMATION, ...LEARNING, ...SETTINGS };
