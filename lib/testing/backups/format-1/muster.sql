-- A dump of the database that Muster wrote in format 1. Like the files beside it, it never changes.
PRAGMA application_id = 1299542900;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE "Attachment" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "filename" TEXT NOT NULL,
    "contentType" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "uploadedBy" TEXT NOT NULL,
    "uploaderKey" TEXT NOT NULL,
    "authorLabel" TEXT,
    "runId" INTEGER,
    "artifact" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL,
    "removedAt" DATETIME,
    CONSTRAINT "Attachment_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "Attachment" VALUES(1,'t_29315939','orchard.txt','text/plain',16,'d14ff6a9de392cb9bb67a1cbb5ed31fca9dbd57c1639b7bb17c2ddc90d93c7ce','member','person:3',NULL,NULL,0,1894006809000,NULL);
INSERT INTO "Attachment" VALUES(2,'t_29315939','count.csv','text/csv',9,'e86f9cc01bd4e94c72267e58e8ae5b623b968135622db1499ff3801e586aaf8e','builder','lane:builder',NULL,6,1,1894010409000,NULL);
INSERT INTO "Attachment" VALUES(3,'t_29315939','count.csv','text/csv',18,'6d024eb909da7353246dbaed8cf2482d777a150b194385450aa9a67a5b5638db','builder','lane:builder',NULL,7,1,1894010469000,NULL);
CREATE TABLE "Attention" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT,
    "cardId" TEXT,
    "openKey" TEXT,
    "kind" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "personId" INTEGER,
    "title" TEXT NOT NULL,
    "detail" TEXT,
    "createdAt" DATETIME NOT NULL,
    "resolvedAt" DATETIME
);
INSERT INTO "Attention" VALUES(1,'default','t_b1cb78d3','t_b1cb78d3','triage','orchestrator',NULL,'A card',NULL,1894006800000,NULL);
INSERT INTO "Attention" VALUES(2,'default','t_f7463ae2','t_f7463ae2','unassigned','orchestrator',NULL,'A card',NULL,1894006801000,NULL);
INSERT INTO "Attention" VALUES(3,'default','t_513db757',NULL,'unassigned','orchestrator',NULL,'A card',NULL,1894006802000,1894006802000);
INSERT INTO "Attention" VALUES(4,'default','t_ddd1255a','t_ddd1255a','unassigned','orchestrator',NULL,'A card',NULL,1894006803000,NULL);
INSERT INTO "Attention" VALUES(5,'default','t_e0c151c7',NULL,'unassigned','orchestrator',NULL,'A card',NULL,1894006804000,1894006804000);
INSERT INTO "Attention" VALUES(6,'default','t_a2e4fd20',NULL,'unassigned','orchestrator',NULL,'A card',NULL,1894006805000,1894006805000);
INSERT INTO "Attention" VALUES(7,'default','t_a2e4fd20','t_a2e4fd20','question','orchestrator',NULL,'A card','No reason was given',1894006805000,NULL);
INSERT INTO "Attention" VALUES(8,'default','t_19c314fc',NULL,'unassigned','orchestrator',NULL,'A card',NULL,1894006806000,1894006806000);
INSERT INTO "Attention" VALUES(9,'default','t_19c314fc','t_19c314fc','review','reviewer',NULL,'A card',NULL,1894006806000,NULL);
INSERT INTO "Attention" VALUES(10,'default','t_6e0151f0',NULL,'unassigned','orchestrator',NULL,'A card',NULL,1894006807000,1894006807000);
INSERT INTO "Attention" VALUES(11,'default','t_c59297c4',NULL,'unassigned','orchestrator',NULL,'A card',NULL,1894006808000,1894006808000);
INSERT INTO "Attention" VALUES(12,'ops','t_29315939',NULL,'review','reviewer',NULL,'Count the quinces 🍐',NULL,1894010409000,1894010469000);
INSERT INTO "Attention" VALUES(13,'ops','t_29315939','t_29315939','review','reviewer',NULL,'Count the quinces 🍐',NULL,1894010469000,NULL);
CREATE TABLE "Board" (
    "slug" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "icon" TEXT NOT NULL DEFAULT '',
    "color" TEXT NOT NULL DEFAULT '',
    "defaultWorkdir" TEXT,
    "policy" TEXT NOT NULL,
    "env" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "pausedAt" DATETIME,
    "pauseReason" TEXT,
    "archivedAt" DATETIME,
    "createdAt" DATETIME NOT NULL
);
INSERT INTO "Board" VALUES('default','Default','','','',NULL,'{}','{}',0,NULL,NULL,NULL,1798513801000);
INSERT INTO "Board" VALUES('ops','Opérations','','','',NULL,'{"attempt_cap":4}','{"REGION":"north"}',0,NULL,NULL,NULL,1894006800000);
CREATE TABLE "Card" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "id" TEXT NOT NULL,
    "boardSlug" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "statusSince" DATETIME NOT NULL,
    "priority" INTEGER NOT NULL DEFAULT 0,
    "assignee" TEXT,
    "tenant" TEXT,
    "title" TEXT NOT NULL,
    "reference" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "startedAt" DATETIME,
    "completedAt" DATETIME,
    "hiddenAt" DATETIME,
    "createdBy" TEXT NOT NULL,
    "createdByKey" TEXT NOT NULL,
    "createdByLabel" TEXT,
    "createdByRunId" INTEGER,
    "requesterId" INTEGER,
    "idempotencyKey" TEXT,
    "currentRunId" INTEGER,
    "stoppingRunId" INTEGER,
    "queue" TEXT NOT NULL DEFAULT 'ready',
    "notBefore" DATETIME,
    "wakeAt" DATETIME,
    "unroutable" BOOLEAN NOT NULL DEFAULT false,
    "awaitedId" INTEGER,
    "orphaned" BOOLEAN NOT NULL DEFAULT false,
    "holdKind" TEXT,
    "holdReason" TEXT,
    "holdClearer" TEXT,
    "holdNeedsPerson" BOOLEAN NOT NULL DEFAULT false,
    "blockCounts" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,
    "review" BOOLEAN,
    "implementer" TEXT,
    "reviewer" TEXT,
    "handoffId" INTEGER,
    "workspaceKind" TEXT NOT NULL DEFAULT 'scratch',
    "workspacePath" TEXT,
    "workspaceHost" TEXT,
    "branchName" TEXT,
    "keepProcesses" BOOLEAN NOT NULL DEFAULT false,
    "maxRetries" INTEGER,
    "maxRuntimeSeconds" INTEGER,
    "skills" TEXT,
    "modelOverride" TEXT,
    "providerOverride" TEXT,
    "reasoningEffort" TEXT,
    "projectId" TEXT,
    "sessionId" TEXT,
    "workflowTemplateId" TEXT,
    "currentStepKey" TEXT,
    "result" TEXT,
    "body" TEXT,
    CONSTRAINT "Card_boardSlug_fkey" FOREIGN KEY ("boardSlug") REFERENCES "Board" ("slug") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "Card" VALUES(1,'t_b1cb78d3','default','triage',1894006800000,0,NULL,NULL,'A card',0,1894006800000,1894006800000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(2,'t_f7463ae2','default','ready',1894006801000,0,NULL,NULL,'A card',0,1894006801000,1894006801000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(3,'t_9cb89e57','default','todo',1894006801000,0,NULL,NULL,'A card',0,1894006801000,1894006801000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(4,'t_513db757','default','scheduled',1894006802000,0,NULL,NULL,'A card',0,1894006802000,1894006802000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(5,'t_ddd1255a','default','ready',1894006803000,0,NULL,NULL,'A card',0,1894006803000,1894006803000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(6,'t_e0c151c7','default','running',1894006804000,0,NULL,NULL,'A card',0,1894006804000,1894006804000,1894006804000,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,1,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(7,'t_a2e4fd20','default','blocked',1894006805000,0,NULL,NULL,'A card',0,1894006805000,1894006805000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,'needs_input','No reason was given','orchestrator',0,'{"e0aeaf7f05318aeb":1}',0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(8,'t_19c314fc','default','review',1894006806000,0,NULL,NULL,'A card',0,1894006806000,1894006806000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'review',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,1,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(9,'t_6e0151f0','default','done',1894006807000,0,NULL,NULL,'A card',0,1894006807000,1894006807000,NULL,1894006807000,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,2,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(10,'t_c59297c4','default','archived',1894006808000,0,NULL,NULL,'A card',0,1894006808000,1894006808000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Card" VALUES(11,'t_29315939','ops','review',1894010469000,2,'builder','acme','Count the quinces 🍐',0,1894006809000,1894010469000,1894006809000,NULL,NULL,'member','person:3',NULL,NULL,3,'quinces',NULL,NULL,'review',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,3,NULL,1,'builder',NULL,4,'scratch','/workspace','local',NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'It''s "all" of them;
every one.');
INSERT INTO "Card" VALUES(12,'t_a51b107b','ops','todo',1894006809000,0,'builder','acme','Report the count',0,1894006809000,1894006809000,NULL,NULL,NULL,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,'ready',NULL,NULL,0,NULL,0,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,'scratch',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE "Comment" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "authorKind" TEXT NOT NULL,
    "authorLabel" TEXT,
    "runId" INTEGER,
    "move" TEXT,
    "createdAt" DATETIME NOT NULL,
    "body" TEXT NOT NULL,
    CONSTRAINT "Comment_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "Comment" VALUES(1,'t_a2e4fd20','owner','owner',NULL,NULL,'block',1894006805000,'No reason was given');
INSERT INTO "Comment" VALUES(2,'t_29315939','member','person',NULL,NULL,NULL,1894006809000,'The medlars too');
INSERT INTO "Comment" VALUES(3,'t_29315939','reviewer','person',NULL,NULL,'request_changes',1894010469000,'The south is missing');
CREATE TABLE "Credential" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "label" TEXT,
    "personId" INTEGER,
    "runId" INTEGER,
    "boardSlug" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME,
    "revokedAt" DATETIME,
    CONSTRAINT "Credential_personId_fkey" FOREIGN KEY ("personId") REFERENCES "Person" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);
INSERT INTO "Credential" VALUES(1,'b65bb008b84356f830ac838ea3f900a192386330433893de457369ce22fc4685','api','First token',1,NULL,NULL,1894006800000,NULL,NULL);
INSERT INTO "Credential" VALUES(2,'44ed04d3e90e8fffbc0e875b1844b9b33cca591f4b2a50328304219d3ab9f164','link',NULL,1,NULL,NULL,1894006800000,1894611600000,NULL);
INSERT INTO "Credential" VALUES(3,'cae4545a6cff3a38dd311e6f487d2f7e5615d76b48355eb66696e938dd0f6a6f','api','First token',2,NULL,NULL,1894006800000,NULL,NULL);
INSERT INTO "Credential" VALUES(4,'d9a0cbbc48d0d73fb7041750d690042a0472f5df2d0b78f389c920114798375f','link',NULL,2,NULL,NULL,1894006800000,1894611600000,NULL);
INSERT INTO "Credential" VALUES(5,'374123cc5171ac5e997dff4a8d48f656994d51adcd94471e06c85fb571c373fb','api','First token',3,NULL,NULL,1894006800000,NULL,NULL);
INSERT INTO "Credential" VALUES(6,'69606d40c7f383aec9bf707ea61bf143aaeccbaa655a33503ce19c3d473eebb3','link',NULL,3,NULL,NULL,1894006800000,1894611600000,NULL);
INSERT INTO "Credential" VALUES(7,'58e7dd907289939dddb7b44559bfac5239828b08dcfa462007836eacdf7a6d94','run',NULL,NULL,1,NULL,1894006804000,NULL,NULL);
INSERT INTO "Credential" VALUES(8,'11a54cf31b24aaf88466b4fa9e15af2c478bd4870834aa0da85ae037f3f004e4','run',NULL,NULL,5,NULL,1894006809000,NULL,NULL);
INSERT INTO "Credential" VALUES(9,'65c5c3d7a69d496d87fa8fdee0e6618af642fd3afd80d294975ac1a42f3e8d59','run',NULL,NULL,6,NULL,1894010409000,NULL,NULL);
INSERT INTO "Credential" VALUES(10,'c7ef69ad200da0fbe0d9969080ff58bb779d999c3c010ee57e83af56ac96f882','run',NULL,NULL,7,NULL,1894010469000,NULL,NULL);
CREATE TABLE "Event" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT,
    "cardId" TEXT,
    "runId" INTEGER,
    "kind" TEXT NOT NULL,
    "status" TEXT,
    "actor" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "payload" TEXT
);
INSERT INTO "Event" VALUES(1,NULL,NULL,NULL,'person_added',NULL,'owner',1894006800000,'{"name":"admin","roles":["admin"],"boards":null}');
INSERT INTO "Event" VALUES(2,NULL,NULL,NULL,'person_added',NULL,'owner',1894006800000,'{"name":"reviewer","roles":["reviewer"],"boards":null}');
INSERT INTO "Event" VALUES(3,NULL,NULL,NULL,'person_added',NULL,'owner',1894006800000,'{"name":"member","roles":["member"],"boards":null}');
INSERT INTO "Event" VALUES(4,NULL,NULL,NULL,'person_updated',NULL,'admin',1894006800000,'{"name":"admin","password_set":true}');
INSERT INTO "Event" VALUES(5,'ops',NULL,NULL,'board_created',NULL,'owner',1894006800000,'{"name":"Opérations"}');
INSERT INTO "Event" VALUES(6,'ops',NULL,NULL,'board_updated',NULL,'owner',1894006800000,'{"policy":{"attempt_cap":4},"env":["REGION"]}');
INSERT INTO "Event" VALUES(7,NULL,NULL,NULL,'fleet_updated',NULL,'owner',1894006800000,'{"slots":3}');
INSERT INTO "Event" VALUES(8,NULL,NULL,NULL,'lane_added',NULL,'owner',1894006800000,'{"lane":"builder","kind":"command"}');
INSERT INTO "Event" VALUES(9,'default','t_b1cb78d3',NULL,'created','triage','owner',1894006800000,'{"assignee":null,"status":"triage","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(10,'default','t_f7463ae2',NULL,'created','ready','owner',1894006801000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(11,'default','t_9cb89e57',NULL,'created','todo','owner',1894006801000,'{"assignee":null,"status":"todo","parents":["t_f7463ae2"],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(12,'default','t_513db757',NULL,'created','ready','owner',1894006802000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(13,'default','t_513db757',NULL,'scheduled','scheduled','owner',1894006802000,'{"reason":null,"wake_at":null}');
INSERT INTO "Event" VALUES(14,'default','t_ddd1255a',NULL,'created','ready','owner',1894006803000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(15,'default','t_e0c151c7',NULL,'created','ready','owner',1894006804000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(16,'default','t_e0c151c7',1,'claimed','running','owner',1894006804000,'{"lock":"owner","expires":1894007704,"run_id":1,"source_status":"ready"}');
INSERT INTO "Event" VALUES(17,'default','t_a2e4fd20',NULL,'created','ready','owner',1894006805000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(18,'default','t_a2e4fd20',NULL,'commented',NULL,'owner',1894006805000,'{"author":"owner","len":19}');
INSERT INTO "Event" VALUES(19,'default','t_a2e4fd20',2,'blocked','blocked','owner',1894006805000,'{"reason":"No reason was given","kind":"needs_input","recurrences":1,"source_status":"ready","clearer":"orchestrator"}');
INSERT INTO "Event" VALUES(20,'default','t_19c314fc',NULL,'created','ready','owner',1894006806000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(21,'default','t_19c314fc',3,'review_requested','review','owner',1894006806000,'{"summary":null,"hash":"4d50646610dae43e2550bf8407f18a0bda5aa7e585608450273a62d642c3f33e","implementer":null,"reviewer":null}');
INSERT INTO "Event" VALUES(22,'default','t_6e0151f0',NULL,'created','ready','owner',1894006807000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(23,'default','t_6e0151f0',4,'completed','done','owner',1894006807000,'{"result_len":0,"summary":null,"hash":"4d50646610dae43e2550bf8407f18a0bda5aa7e585608450273a62d642c3f33e","artifacts":[]}');
INSERT INTO "Event" VALUES(24,'default','t_c59297c4',NULL,'created','ready','owner',1894006808000,'{"assignee":null,"status":"ready","parents":[],"tenant":null,"workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(25,'default','t_c59297c4',NULL,'archived','archived','owner',1894006808000,'{"cancelled":true}');
INSERT INTO "Event" VALUES(26,NULL,NULL,NULL,'fleet_runner_started',NULL,'muster',1894006809000,'{"host":"local","runner":"r_78c42f03c1af"}');
INSERT INTO "Event" VALUES(27,'ops','t_29315939',NULL,'created','ready','member',1894006809000,'{"assignee":"builder","status":"ready","parents":[],"tenant":"acme","workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(28,'ops','t_29315939',NULL,'attached',NULL,'member',1894006809000,'{"filename":"orchard.txt","size":16,"by":"member","id":1}');
INSERT INTO "Event" VALUES(29,'ops','t_29315939',NULL,'commented',NULL,'member',1894006809000,'{"author":"member","len":15}');
INSERT INTO "Event" VALUES(30,'ops','t_a51b107b',NULL,'created','todo','owner',1894006809000,'{"assignee":"builder","status":"todo","parents":["t_29315939"],"tenant":"acme","workspace_kind":"scratch"}');
INSERT INTO "Event" VALUES(31,'ops','t_29315939',5,'claimed','running','muster',1894006809000,'{"lock":"builder","expires":1894006869,"run_id":5,"source_status":"ready"}');
INSERT INTO "Event" VALUES(32,'ops','t_29315939',5,'workspace_made',NULL,'muster',1894006809000,'{"path":"/workspace"}');
INSERT INTO "Event" VALUES(33,'ops','t_29315939',5,'crashed','ready','muster',1894006809000,'{"error":"It ended as crashed","retry_status":"ready"}');
INSERT INTO "Event" VALUES(34,'ops','t_29315939',5,'released',NULL,'muster',1894006809000,NULL);
INSERT INTO "Event" VALUES(35,'ops','t_29315939',6,'claimed','running','muster',1894010409000,'{"lock":"builder","expires":1894010469,"run_id":6,"source_status":"ready"}');
INSERT INTO "Event" VALUES(36,'ops','t_29315939',6,'submitted',NULL,'builder',1894010409000,'{"kind":"complete","summary":"Counted the north"}');
INSERT INTO "Event" VALUES(37,'ops','t_29315939',6,'attached',NULL,'builder',1894010409000,'{"filename":"count.csv","size":9,"by":"builder","id":2}');
INSERT INTO "Event" VALUES(38,'ops','t_29315939',6,'review_requested','review','builder',1894010409000,'{"summary":"Counted the north","hash":"e233200b4513fc62ab0324579b9f3fcfee37e226b52bbe86a09e66de9b5e315c","implementer":"builder","reviewer":null}');
INSERT INTO "Event" VALUES(39,'ops','t_29315939',6,'released',NULL,'muster',1894010409000,NULL);
INSERT INTO "Event" VALUES(40,'ops','t_29315939',NULL,'commented',NULL,'reviewer',1894010469000,'{"author":"reviewer","len":20}');
INSERT INTO "Event" VALUES(41,'ops','t_29315939',NULL,'changes_requested','ready','reviewer',1894010469000,'{"reason":"The south is missing","implementer":"builder","reviewer":"reviewer","status":"ready"}');
INSERT INTO "Event" VALUES(42,'ops','t_29315939',7,'claimed','running','muster',1894010469000,'{"lock":"builder","expires":1894010529,"run_id":7,"source_status":"ready"}');
INSERT INTO "Event" VALUES(43,'ops','t_29315939',7,'submitted',NULL,'builder',1894010469000,'{"kind":"complete","summary":"Counted both"}');
INSERT INTO "Event" VALUES(44,'ops','t_29315939',7,'attached',NULL,'builder',1894010469000,'{"filename":"count.csv","size":18,"by":"builder","id":3}');
INSERT INTO "Event" VALUES(45,'ops','t_29315939',7,'review_requested','review','builder',1894010469000,'{"summary":"Counted both","hash":"ea196cc3210ffa1b1a72f6a3e1f066e7f965f14147fc0d23654a4f6f64353783","implementer":"builder","reviewer":null}');
INSERT INTO "Event" VALUES(46,'ops','t_29315939',7,'released',NULL,'muster',1894010469000,NULL);
INSERT INTO "Event" VALUES(47,NULL,NULL,NULL,'fleet_runner_stopped',NULL,'muster',1894010529000,'{"host":"local","runner":"r_78c42f03c1af"}');
CREATE TABLE "Handoff" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "runId" INTEGER,
    "kind" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "submittedBy" TEXT NOT NULL,
    "submittedByKey" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "artifacts" TEXT NOT NULL,
    "checks" TEXT NOT NULL,
    "summary" TEXT,
    "result" TEXT,
    "metadata" TEXT,
    CONSTRAINT "Handoff_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "Handoff" VALUES(1,'t_19c314fc',3,'review','4d50646610dae43e2550bf8407f18a0bda5aa7e585608450273a62d642c3f33e','owner','owner',1894006806000,'[]','[]',NULL,NULL,NULL);
INSERT INTO "Handoff" VALUES(2,'t_6e0151f0',4,'complete','4d50646610dae43e2550bf8407f18a0bda5aa7e585608450273a62d642c3f33e','owner','owner',1894006807000,'[]','[]',NULL,NULL,NULL);
INSERT INTO "Handoff" VALUES(3,'t_29315939',6,'complete','e233200b4513fc62ab0324579b9f3fcfee37e226b52bbe86a09e66de9b5e315c','builder','lane:builder',1894010409000,'[{"attachment_id":2,"filename":"count.csv","content_type":"text/csv","size":9,"sha256":"e86f9cc01bd4e94c72267e58e8ae5b623b968135622db1499ff3801e586aaf8e"}]','[{"kind":"artifact","name":"Artifact count.csv","passed":true,"detail":"Stored: 9 B, sha256 e86f9cc01bd4"}]','Counted the north',NULL,'{"artifacts":["count.csv"]}');
INSERT INTO "Handoff" VALUES(4,'t_29315939',7,'complete','ea196cc3210ffa1b1a72f6a3e1f066e7f965f14147fc0d23654a4f6f64353783','builder','lane:builder',1894010469000,'[{"attachment_id":3,"filename":"count.csv","content_type":"text/csv","size":18,"sha256":"6d024eb909da7353246dbaed8cf2482d777a150b194385450aa9a67a5b5638db"}]','[{"kind":"artifact","name":"Artifact count.csv","passed":true,"detail":"Stored: 18 B, sha256 6d024eb909da"}]','Counted both',NULL,'{"artifacts":["count.csv"]}');
CREATE TABLE "Lane" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "slots" INTEGER,
    "config" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "pausedAt" DATETIME,
    "pausedUntil" DATETIME,
    "pauseReason" TEXT,
    "createdAt" DATETIME NOT NULL
);
INSERT INTO "Lane" VALUES('builder','command','',2,'{"command":"true","finish_on_exit":false,"roles":[],"pass_env":[],"max_runtime_seconds":null,"stall_seconds":null,"cooldown_seconds":300,"env":{"COLOUR":"green"}}',0,NULL,NULL,NULL,1894006800000);
CREATE TABLE "Link" (
    "parentId" TEXT NOT NULL,
    "childId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,

    PRIMARY KEY ("parentId", "childId"),
    CONSTRAINT "Link_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Link_childId_fkey" FOREIGN KEY ("childId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "Link" VALUES('t_f7463ae2','t_9cb89e57','gates');
INSERT INTO "Link" VALUES('t_29315939','t_a51b107b','gates');
CREATE TABLE "Person" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "name" TEXT NOT NULL,
    "roles" TEXT NOT NULL,
    "boards" TEXT,
    "passwordHash" TEXT,
    "createdAt" DATETIME NOT NULL,
    "disabledAt" DATETIME
);
INSERT INTO "Person" VALUES(1,'admin','["admin"]',NULL,'scrypt$32768$8$3$KVr5V8WIUaVSNc18U2GlXQ$A0xEbYhzjBUhiF-btTZdYQnVGD66pHC2hpNheZ7j68k',1894006800000,NULL);
INSERT INTO "Person" VALUES(2,'reviewer','["reviewer"]',NULL,NULL,1894006800000,NULL);
INSERT INTO "Person" VALUES(3,'member','["member"]',NULL,NULL,1894006800000,NULL);
CREATE TABLE "Receipt" (
    "actorKey" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "result" TEXT NOT NULL,

    PRIMARY KEY ("actorKey", "key")
);
INSERT INTO "Receipt" VALUES('person:3//','medlars','fc8129f72c9c2ef1ba0b17b50832751ceb84a1026f033cbaa30e9b9edde78b2e',1894006809000,'{"author":"member","body":"The medlars too","created_at":1894006809,"id":2,"author_kind":"person","author_label":null,"run_id":null,"move":null}');
CREATE TABLE "Run" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "subject" TEXT NOT NULL DEFAULT 'card',
    "boardSlug" TEXT NOT NULL,
    "cardId" TEXT,
    "lane" TEXT,
    "queue" TEXT NOT NULL DEFAULT 'ready',
    "status" TEXT NOT NULL,
    "phase" TEXT,
    "outcome" TEXT,
    "turns" INTEGER NOT NULL DEFAULT 0,
    "claimedBy" TEXT NOT NULL,
    "claimedByKey" TEXT NOT NULL,
    "runnerId" TEXT,
    "host" TEXT,
    "marker" TEXT,
    "workerPid" INTEGER,
    "workerBirth" TEXT,
    "leaseSeconds" INTEGER,
    "leaseExpiresAt" DATETIME,
    "lastHeartbeatAt" DATETIME,
    "maxRuntimeSeconds" INTEGER,
    "startedAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    "endedByWorker" BOOLEAN NOT NULL DEFAULT false,
    "releasedAt" DATETIME,
    "note" TEXT,
    "feedback" TEXT,
    "error" TEXT,
    "summary" TEXT,
    "metadata" TEXT,
    "submission" TEXT,
    CONSTRAINT "Run_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);
INSERT INTO "Run" VALUES(1,'card','default','t_e0c151c7',NULL,'ready','running','working',NULL,1,'owner','owner',NULL,NULL,NULL,NULL,NULL,900,1894007704000,NULL,NULL,1894006804000,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Run" VALUES(2,'card','default','t_a2e4fd20',NULL,'ready','blocked',NULL,'blocked',0,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1894006805000,1894006805000,0,1894006805000,NULL,NULL,NULL,'No reason was given',NULL,NULL);
INSERT INTO "Run" VALUES(3,'card','default','t_19c314fc',NULL,'ready','review',NULL,'review_requested',0,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1894006806000,1894006806000,0,1894006806000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Run" VALUES(4,'card','default','t_6e0151f0',NULL,'ready','done',NULL,'completed',0,'owner','owner',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1894006807000,1894006807000,0,1894006807000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "Run" VALUES(5,'card','ops','t_29315939','builder','ready','crashed',NULL,'crashed',1,'builder','lane:builder','r_78c42f03c1af','local','59399247ae41094c7b1b56417566ce94',NULL,NULL,60,NULL,NULL,14400,1894006809000,1894006809000,0,1894006809000,NULL,NULL,'It ended as crashed',NULL,NULL,NULL);
INSERT INTO "Run" VALUES(6,'card','ops','t_29315939','builder','ready','review',NULL,'review_requested',1,'builder','lane:builder','r_78c42f03c1af','local','672905f3fa477d40890e58be2a89d9ab',NULL,NULL,60,NULL,NULL,14400,1894010409000,1894010409000,0,1894010409000,NULL,NULL,NULL,'Counted the north','{"artifacts":["count.csv"]}','{"kind":"complete","summary":"Counted the north","result":null,"metadata":{"artifacts":["count.csv"]},"artifacts":["count.csv"],"reviewer":null,"by":{"name":"builder","key":"lane:builder"}}');
INSERT INTO "Run" VALUES(7,'card','ops','t_29315939','builder','ready','review',NULL,'review_requested',1,'builder','lane:builder','r_78c42f03c1af','local','75f82ed58d518b3ad11cb9265655397e',NULL,NULL,60,NULL,NULL,14400,1894010469000,1894010469000,0,1894010469000,NULL,NULL,NULL,'Counted both','{"artifacts":["count.csv"]}','{"kind":"complete","summary":"Counted both","result":null,"metadata":{"artifacts":["count.csv"]},"artifacts":["count.csv"],"reviewer":null,"by":{"name":"builder","key":"lane:builder"}}');
CREATE TABLE "Runner" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "birth" TEXT,
    "standing" BOOLEAN NOT NULL DEFAULT true,
    "startedAt" DATETIME NOT NULL,
    "lastSeenAt" DATETIME NOT NULL,
    "stoppedAt" DATETIME
);
INSERT INTO "Runner" VALUES('r_78c42f03c1af','local',4791,'61712e42-7751-4756-a2d0-def930bf7426/51581',1,1894006809000,1894006809000,1894010529000);
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);
INSERT INTO "Setting" VALUES('host_slots','3');
CREATE TABLE "Tally" (
    "boardSlug" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "assignee" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    PRIMARY KEY ("boardSlug", "status", "assignee")
);
INSERT INTO "Tally" VALUES('default','triage','',1);
INSERT INTO "Tally" VALUES('default','ready','',2);
INSERT INTO "Tally" VALUES('default','todo','',1);
INSERT INTO "Tally" VALUES('default','scheduled','',1);
INSERT INTO "Tally" VALUES('default','running','',1);
INSERT INTO "Tally" VALUES('default','blocked','',1);
INSERT INTO "Tally" VALUES('default','review','',1);
INSERT INTO "Tally" VALUES('default','done','',1);
INSERT INTO "Tally" VALUES('default','archived','',1);
INSERT INTO "Tally" VALUES('ops','ready','builder',0);
INSERT INTO "Tally" VALUES('ops','todo','builder',1);
INSERT INTO "Tally" VALUES('ops','running','builder',0);
INSERT INTO "Tally" VALUES('ops','review','builder',1);
CREATE UNIQUE INDEX "Card_id_key" ON "Card"("id");
CREATE INDEX "Card_boardSlug_status_priority_seq_idx" ON "Card"("boardSlug", "status", "priority" DESC, "seq");
CREATE INDEX "Card_boardSlug_status_statusSince_idx" ON "Card"("boardSlug", "status", "statusSince");
CREATE INDEX "Card_status_assignee_unroutable_boardSlug_priority_seq_idx" ON "Card"("status", "assignee", "unroutable", "boardSlug", "priority" DESC, "seq");
CREATE INDEX "Card_wakeAt_idx" ON "Card"("wakeAt");
CREATE INDEX "Card_notBefore_idx" ON "Card"("notBefore");
CREATE INDEX "Card_workspaceHost_status_idx" ON "Card"("workspaceHost", "status");
CREATE UNIQUE INDEX "Card_boardSlug_idempotencyKey_key" ON "Card"("boardSlug", "idempotencyKey");
CREATE INDEX "Link_childId_idx" ON "Link"("childId");
CREATE INDEX "Comment_cardId_idx" ON "Comment"("cardId");
CREATE INDEX "Attachment_cardId_idx" ON "Attachment"("cardId");
CREATE INDEX "Run_cardId_idx" ON "Run"("cardId");
CREATE INDEX "Run_boardSlug_idx" ON "Run"("boardSlug");
CREATE INDEX "Run_releasedAt_boardSlug_idx" ON "Run"("releasedAt", "boardSlug");
CREATE INDEX "Handoff_cardId_idx" ON "Handoff"("cardId");
CREATE INDEX "Event_cardId_boardSlug_idx" ON "Event"("cardId", "boardSlug");
CREATE INDEX "Event_boardSlug_idx" ON "Event"("boardSlug");
CREATE UNIQUE INDEX "Attention_openKey_key" ON "Attention"("openKey");
CREATE INDEX "Attention_resolvedAt_idx" ON "Attention"("resolvedAt");
CREATE UNIQUE INDEX "Person_name_key" ON "Person"("name");
CREATE UNIQUE INDEX "Credential_hash_key" ON "Credential"("hash");
CREATE INDEX "Credential_personId_idx" ON "Credential"("personId");
CREATE TRIGGER card_sane_insert BEFORE INSERT ON Card WHEN NEW.status NOT IN ('triage', 'todo', 'scheduled', 'ready', 'running', 'blocked', 'review', 'done', 'archived')
  OR (NEW.status = 'running') <> (NEW.currentRunId IS NOT NULL)
  OR (NEW.status = 'blocked') <> (NEW.holdKind IS NOT NULL)
  OR (NEW.status = 'done' AND NEW.completedAt IS NULL)
  OR (NEW.reference AND NEW.status NOT IN ('todo', 'archived'))
  BEGIN SELECT RAISE(ABORT, 'a card''s status must agree with its run, hold and completion'); END;
CREATE TRIGGER card_sane_update BEFORE UPDATE ON Card WHEN NEW.status NOT IN ('triage', 'todo', 'scheduled', 'ready', 'running', 'blocked', 'review', 'done', 'archived')
  OR (NEW.status = 'running') <> (NEW.currentRunId IS NOT NULL)
  OR (NEW.status = 'blocked') <> (NEW.holdKind IS NOT NULL)
  OR (NEW.status = 'done' AND NEW.completedAt IS NULL)
  OR (NEW.reference AND NEW.status NOT IN ('todo', 'archived'))
  BEGIN SELECT RAISE(ABORT, 'a card''s status must agree with its run, hold and completion'); END;
CREATE TRIGGER card_kept BEFORE DELETE ON Card BEGIN SELECT RAISE(ABORT, 'cards are hidden, never deleted'); END;
CREATE TRIGGER card_counted AFTER INSERT ON Card BEGIN INSERT INTO Tally (boardSlug, status, assignee, count)
  SELECT NEW.boardSlug, NEW.status, coalesce(NEW.assignee, ''), 1 WHERE NEW.hiddenAt IS NULL
  ON CONFLICT DO UPDATE SET count = count + 1; END;
CREATE TRIGGER card_recounted AFTER UPDATE OF status, assignee, hiddenAt ON Card BEGIN UPDATE Tally SET count = count - 1
  WHERE boardSlug = OLD.boardSlug AND status = OLD.status AND assignee = coalesce(OLD.assignee, '')
  AND OLD.hiddenAt IS NULL; INSERT INTO Tally (boardSlug, status, assignee, count)
  SELECT NEW.boardSlug, NEW.status, coalesce(NEW.assignee, ''), 1 WHERE NEW.hiddenAt IS NULL
  ON CONFLICT DO UPDATE SET count = count + 1; END;
CREATE TRIGGER run_alone BEFORE INSERT ON Run
    WHEN NEW.endedAt IS NULL AND EXISTS (SELECT 1 FROM Run WHERE cardId = NEW.cardId AND +releasedAt IS NULL)
    BEGIN SELECT RAISE(ABORT, 'a card has one live run'); END;
CREATE TRIGGER event_unchanged BEFORE UPDATE ON Event BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER event_kept BEFORE DELETE ON Event BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER handoff_unchanged BEFORE UPDATE ON Handoff BEGIN SELECT RAISE(ABORT, 'hand-offs are immutable'); END;
CREATE TRIGGER handoff_kept BEFORE DELETE ON Handoff BEGIN SELECT RAISE(ABORT, 'hand-offs are immutable'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('Person',3);
INSERT INTO "sqlite_sequence" VALUES('Credential',10);
INSERT INTO "sqlite_sequence" VALUES('Event',47);
INSERT INTO "sqlite_sequence" VALUES('Card',12);
INSERT INTO "sqlite_sequence" VALUES('Attention',13);
INSERT INTO "sqlite_sequence" VALUES('Run',7);
INSERT INTO "sqlite_sequence" VALUES('Comment',3);
INSERT INTO "sqlite_sequence" VALUES('Handoff',4);
INSERT INTO "sqlite_sequence" VALUES('Attachment',3);
COMMIT;
