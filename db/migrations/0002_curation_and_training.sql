CREATE TABLE "task_sources" (
	"dataset_id" uuid NOT NULL,
	"document_id" integer NOT NULL,
	"hash" text NOT NULL,
	"signature" "bytea",
	"citation" text NOT NULL,
	CONSTRAINT "task_sources_dataset_id_document_id_pk" PRIMARY KEY("dataset_id","document_id")
);
--> statement-breakpoint
CREATE TABLE "training_jobs" (
	"id" uuid PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"cluster_id" uuid NOT NULL,
	"request" text NOT NULL,
	"configs" text NOT NULL,
	"script" text NOT NULL,
	"folder" text,
	"phase" text NOT NULL,
	"attempt" integer DEFAULT 1 NOT NULL,
	"slurm" text,
	"cancel_asked_at" timestamp with time zone,
	"log_bytes" bigint DEFAULT 0 NOT NULL,
	"curves" text NOT NULL,
	"failure" text,
	"weights" text,
	"loop" text,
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
ALTER TABLE "jobs" ADD COLUMN "clean_up_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "parent_id" uuid;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "child_name" text;--> statement-breakpoint
ALTER TABLE "task_sources" ADD CONSTRAINT "task_sources_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_id_jobs_id_fk" FOREIGN KEY ("id") REFERENCES "public"."jobs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_jobs" ADD CONSTRAINT "training_jobs_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_logs" ADD CONSTRAINT "training_logs_job_id_training_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."training_jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "task_sources_hash_index" ON "task_sources" USING btree ("hash");--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_parent_id_jobs_id_fk" FOREIGN KEY ("parent_id") REFERENCES "public"."jobs"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "jobs_clean_up_at_index" ON "jobs" USING btree ("clean_up_at") WHERE "jobs"."clean_up_at" is not null;--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_parentId_childName_unique" UNIQUE("parent_id","child_name");