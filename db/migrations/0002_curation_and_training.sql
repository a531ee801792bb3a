CREATE TABLE "cluster_jobs" (
	"name" text PRIMARY KEY NOT NULL,
	"cluster_id" uuid NOT NULL,
	"folder" text NOT NULL,
	"slurm_id" text,
	"status" text,
	"settled" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "clusters" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"access" text NOT NULL,
	"login" text,
	"jump" text,
	"encrypted_key" text,
	"public_key" text,
	"settings" text NOT NULL,
	"link" text,
	"polled_at" timestamp with time zone,
	"cleared_at" timestamp with time zone,
	"cleared_by" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "clusters_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "gate_checks" (
	"version_id" integer PRIMARY KEY NOT NULL,
	"fingerprint" text NOT NULL,
	"stopped" integer NOT NULL,
	"findings" text NOT NULL,
	"longest" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "job_training_data" (
	"job_id" uuid NOT NULL,
	"version_id" integer NOT NULL,
	CONSTRAINT "job_training_data_job_id_version_id_pk" PRIMARY KEY("job_id","version_id")
);
--> statement-breakpoint
CREATE TABLE "model_training_data" (
	"model_id" uuid NOT NULL,
	"version_id" integer NOT NULL,
	"declared_by" text,
	"inherited_from" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "model_training_data_model_id_version_id_pk" PRIMARY KEY("model_id","version_id")
);
--> statement-breakpoint
CREATE TABLE "task_overlaps" (
	"version_id" integer NOT NULL,
	"task_version_id" uuid NOT NULL,
	"questions" integer NOT NULL,
	"documents" integer NOT NULL,
	CONSTRAINT "task_overlaps_version_id_task_version_id_pk" PRIMARY KEY("version_id","task_version_id")
);
--> statement-breakpoint
CREATE TABLE "training_documents" (
	"version_id" integer NOT NULL,
	"document_id" integer NOT NULL,
	"file" text NOT NULL,
	"hash" text,
	"signature" "bytea",
	CONSTRAINT "training_documents_version_id_document_id_pk" PRIMARY KEY("version_id","document_id")
);
--> statement-breakpoint
CREATE TABLE "servings" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"cluster_id" uuid NOT NULL,
	"owner_id" uuid,
	"job_id" uuid NOT NULL,
	"weights" text NOT NULL,
	"checksum" text,
	"name" text NOT NULL,
	"kind" text NOT NULL,
	"parent_id" uuid,
	"model_id" uuid,
	"gpus" integer NOT NULL,
	"minutes" integer NOT NULL,
	"encrypted_key" text NOT NULL,
	"status" text NOT NULL,
	"message" text,
	"failure" text,
	"slurm_id" text,
	"slurm" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "task_sources" (
	"dataset_id" uuid NOT NULL,
	"document_id" integer NOT NULL,
	"hash" text NOT NULL,
	"signature" "bytea",
	"citation" text NOT NULL,
	CONSTRAINT "task_sources_dataset_id_document_id_pk" PRIMARY KEY("dataset_id","document_id")
);
--> statement-breakpoint
CREATE TABLE "parsed_files" (
	"fingerprint" text PRIMARY KEY NOT NULL,
	"rows_hash" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "training_jobs" (
	"id" uuid PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"cluster_id" uuid NOT NULL,
	"recipe" text NOT NULL,
	"base" text NOT NULL,
	"configs" text NOT NULL,
	"script" text NOT NULL,
	"folder" text,
	"phase" text NOT NULL,
	"attempt" integer DEFAULT 1 NOT NULL,
	"slurm_id" text,
	"slurm" text,
	"misses" integer DEFAULT 0 NOT NULL,
	"cursor" text NOT NULL,
	"failure" text,
	"weights" text,
	"board_id" uuid,
	"loop" text NOT NULL,
	"parent_id" uuid,
	"model_id" uuid,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "training_jobs_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "training_logs" (
	"job_id" uuid NOT NULL,
	"position" bigint NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "training_logs_job_id_position_pk" PRIMARY KEY("job_id","position")
);
--> statement-breakpoint
CREATE TABLE "training_points" (
	"job_id" uuid NOT NULL,
	"stage" integer NOT NULL,
	"metric" text NOT NULL,
	"step" integer NOT NULL,
	"value" double precision NOT NULL,
	CONSTRAINT "training_points_job_id_stage_metric_step_pk" PRIMARY KEY("job_id","stage","metric","step")
);
--> statement-breakpoint
ALTER TABLE "job_batches" ADD COLUMN "worked_seconds" double precision DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "job_batches" ADD COLUMN "part_of" text;--> statement-breakpoint
ALTER TABLE "job_batches" ADD COLUMN "rejoined" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "clean_up_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "parent_id" uuid;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "child_name" text;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "cluster_id" uuid;--> statement-breakpoint
ALTER TABLE "servers" ADD COLUMN "tunnel" text;--> statement-breakpoint
ALTER TABLE "cluster_jobs" ADD CONSTRAINT "cluster_jobs_cluster_id_clusters_id_fk" FOREIGN KEY ("cluster_id") REFERENCES "public"."clusters"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "gate_checks" ADD CONSTRAINT "gate_checks_version_id_dataset_versions_id_fk" FOREIGN KEY ("version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "job_training_data" ADD CONSTRAINT "job_training_data_job_id_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "job_training_data" ADD CONSTRAINT "job_training_data_version_id_dataset_versions_id_fk" FOREIGN KEY ("version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_training_data" ADD CONSTRAINT "model_training_data_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_training_data" ADD CONSTRAINT "model_training_data_version_id_dataset_versions_id_fk" FOREIGN KEY ("version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_overlaps" ADD CONSTRAINT "task_overlaps_version_id_dataset_versions_id_fk" FOREIGN KEY ("version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_overlaps" ADD CONSTRAINT "task_overlaps_task_version_id_task_versions_id_fk" FOREIGN KEY ("task_version_id") REFERENCES "public"."task_versions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_documents" ADD CONSTRAINT "training_documents_version_id_dataset_versions_id_fk" FOREIGN KEY ("version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servings" ADD CONSTRAINT "servings_cluster_id_clusters_id_fk" FOREIGN KEY ("cluster_id") REFERENCES "public"."clusters"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servings" ADD CONSTRAINT "servings_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servings" ADD CONSTRAINT "servings_job_id_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."jobs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servings" ADD CONSTRAINT "servings_parent_id_models_id_fk" FOREIGN KEY ("parent_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servings" ADD CONSTRAINT "servings_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_sources" ADD CONSTRAINT "task_sources_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_id_jobs_id_fk" FOREIGN KEY ("id") REFERENCES "public"."jobs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_cluster_id_clusters_id_fk" FOREIGN KEY ("cluster_id") REFERENCES "public"."clusters"("id") ON DELETE restrict ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_board_id_boards_id_fk" FOREIGN KEY ("board_id") REFERENCES "public"."boards"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_parent_id_models_id_fk" FOREIGN KEY ("parent_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_logs" ADD CONSTRAINT "training_logs_job_id_training_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."training_jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_points" ADD CONSTRAINT "training_points_job_id_training_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."training_jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "cluster_jobs_cluster_id_settled_index" ON "cluster_jobs" USING btree ("cluster_id","settled");--> statement-breakpoint
CREATE INDEX "model_training_data_version_id_index" ON "model_training_data" USING btree ("version_id");--> statement-breakpoint
CREATE INDEX "servings_owner_id_created_at_index" ON "servings" USING btree ("owner_id","created_at");--> statement-breakpoint
CREATE INDEX "servings_model_id_index" ON "servings" USING btree ("model_id");--> statement-breakpoint
CREATE INDEX "task_sources_hash_index" ON "task_sources" USING btree ("hash");--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_parent_id_jobs_id_fk" FOREIGN KEY ("parent_id") REFERENCES "public"."jobs"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servers" ADD CONSTRAINT "servers_cluster_id_clusters_id_fk" FOREIGN KEY ("cluster_id") REFERENCES "public"."clusters"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "jobs_clean_up_at_index" ON "jobs" USING btree ("clean_up_at") WHERE "jobs"."clean_up_at" is not null;--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_parentId_childName_unique" UNIQUE("parent_id","child_name");