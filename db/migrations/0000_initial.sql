CREATE TABLE "api_tokens" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"user_id" uuid NOT NULL,
	"name" text NOT NULL,
	"hash" text NOT NULL,
	"roles" text[] NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"last_used_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "api_tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "one_time_links" (
	"hash" text PRIMARY KEY NOT NULL,
	"user_id" uuid,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"user_id" uuid NOT NULL,
	"method" text NOT NULL,
	"previous_sign_in_at" timestamp with time zone,
	"last_active_at" timestamp with time zone DEFAULT now() NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"email" text NOT NULL,
	"name" text NOT NULL,
	"roles" text[] NOT NULL,
	"password_hash" text,
	"password_set_at" timestamp with time zone,
	"earlier_password_hashes" text[] DEFAULT '{}' NOT NULL,
	"failed_attempts" timestamp with time zone[] DEFAULT '{}' NOT NULL,
	"locked_at" timestamp with time zone,
	"oidc_issuer" text,
	"oidc_subject" text,
	"groups" text[] DEFAULT '{}' NOT NULL,
	"group_roles" text[] DEFAULT '{}' NOT NULL,
	"disabled_at" timestamp with time zone,
	"last_sign_in_at" timestamp with time zone,
	"last_active_at" timestamp with time zone DEFAULT now() NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email"),
	CONSTRAINT "users_oidcIssuer_oidcSubject_unique" UNIQUE("oidc_issuer","oidc_subject")
);
--> statement-breakpoint
CREATE TABLE "audit_log" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "audit_log_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"actor_id" uuid,
	"actor" text NOT NULL,
	"address" text,
	"action" text NOT NULL,
	"object_id" text,
	"object_name" text,
	"outcome" text NOT NULL,
	"details" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "boards" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"description" text NOT NULL,
	"tasks" text[] NOT NULL,
	"model_ids" uuid[] NOT NULL,
	"references" text NOT NULL,
	"roles" text[] NOT NULL,
	"user_ids" uuid[] NOT NULL,
	"maker_id" uuid,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "chat_columns" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"conversation_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"model_id" uuid,
	"model_name" text NOT NULL,
	"removed" boolean DEFAULT false NOT NULL,
	CONSTRAINT "chat_columns_conversationId_position_unique" UNIQUE("conversation_id","position")
);
--> statement-breakpoint
CREATE TABLE "chat_prompt_sets" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"prompts" text NOT NULL,
	"maker_id" uuid,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "chat_replies" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"turn_id" uuid NOT NULL,
	"column_id" uuid NOT NULL,
	"system" text NOT NULL,
	"status" text NOT NULL,
	"text" text NOT NULL,
	"reasoning" text NOT NULL,
	"problem" text,
	"first_token_ms" real,
	"tokens_per_second" real,
	"note" text NOT NULL,
	"correction" text NOT NULL,
	CONSTRAINT "chat_replies_turnId_columnId_unique" UNIQUE("turn_id","column_id")
);
--> statement-breakpoint
CREATE TABLE "chat_turns" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"conversation_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"text" text NOT NULL,
	"vote" text,
	CONSTRAINT "chat_turns_conversationId_position_unique" UNIQUE("conversation_id","position")
);
--> statement-breakpoint
CREATE TABLE "conversations" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"owner_id" uuid,
	"title" text NOT NULL,
	"settings" text NOT NULL,
	"blind" boolean DEFAULT false NOT NULL,
	"grid" boolean DEFAULT false NOT NULL,
	"shared" boolean DEFAULT false NOT NULL,
	"dataset_id" uuid,
	"draft" text DEFAULT '' NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "preference_pairs" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "preference_pairs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"rejected_id" uuid NOT NULL,
	"source" text NOT NULL,
	"pair" text NOT NULL,
	CONSTRAINT "preference_pairs_rejectedId_source_unique" UNIQUE("rejected_id","source")
);
--> statement-breakpoint
CREATE TABLE "server_shares" (
	"url" text PRIMARY KEY NOT NULL,
	"share" real NOT NULL,
	"until" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "votes" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"voter_id" uuid,
	"blind" boolean NOT NULL,
	"outcome" text NOT NULL,
	"model_ids" uuid[] NOT NULL,
	"winner_id" uuid,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "corpora" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"profile" text DEFAULT 'standard' NOT NULL,
	"ocr" boolean DEFAULT false NOT NULL,
	"job_id" uuid,
	"created_by" uuid,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "corpora_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "corpus_chunks" (
	"id" integer PRIMARY KEY GENERATED BY DEFAULT AS IDENTITY (sequence name "corpus_chunks_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"corpus_id" uuid NOT NULL,
	"document_id" integer NOT NULL,
	"position" integer NOT NULL,
	"heading" text NOT NULL,
	"first_page" integer,
	"last_page" integer,
	"tokens" integer NOT NULL,
	"text" text NOT NULL,
	"retired" boolean DEFAULT false NOT NULL,
	"search" "tsvector" GENERATED ALWAYS AS (to_tsvector('english', replace(replace(heading || ' ' || text, '-', ' '), '/', ' '))) STORED
);
--> statement-breakpoint
CREATE TABLE "corpus_documents" (
	"id" integer PRIMARY KEY GENERATED BY DEFAULT AS IDENTITY (sequence name "corpus_documents_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"corpus_id" uuid NOT NULL,
	"file" text NOT NULL,
	"file_id" uuid,
	"size" bigint DEFAULT 0 NOT NULL,
	"hash" text NOT NULL,
	"status" text NOT NULL,
	"failure" text,
	"marking" text,
	"decision" text,
	"gives_way_to" integer,
	"type" text,
	"number" text,
	"title" text NOT NULL,
	"date" text,
	"supersedes" text,
	"pages" integer,
	"empty_pages" integer[] DEFAULT '{}' NOT NULL,
	"ocr_pages" integer[] DEFAULT '{}' NOT NULL,
	"tokens" integer DEFAULT 0 NOT NULL,
	"removed_tokens" integer DEFAULT 0 NOT NULL,
	"signature" "bytea",
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "corpus_documents_corpusId_file_unique" UNIQUE("corpus_id","file")
);
--> statement-breakpoint
CREATE TABLE "corpus_sources" (
	"id" integer PRIMARY KEY GENERATED BY DEFAULT AS IDENTITY (sequence name "corpus_sources_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"corpus_id" uuid NOT NULL,
	"path" text NOT NULL,
	"origin" text,
	"stamp" text,
	"size" bigint,
	"file_id" uuid,
	"state" text NOT NULL,
	CONSTRAINT "corpus_sources_corpusId_path_unique" UNIQUE("corpus_id","path")
);
--> statement-breakpoint
CREATE TABLE "corpus_texts" (
	"document_id" integer PRIMARY KEY NOT NULL,
	"blocks" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "dataset_grants" (
	"dataset_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"right" text NOT NULL,
	CONSTRAINT "dataset_grants_dataset_id_user_id_right_pk" PRIMARY KEY("dataset_id","user_id","right")
);
--> statement-breakpoint
CREATE TABLE "dataset_rows" (
	"version_id" integer NOT NULL,
	"split" text NOT NULL,
	"position" integer NOT NULL,
	"row_id" integer NOT NULL,
	"data" text NOT NULL,
	CONSTRAINT "dataset_rows_version_id_split_position_pk" PRIMARY KEY("version_id","split","position")
);
--> statement-breakpoint
CREATE TABLE "dataset_versions" (
	"id" integer PRIMARY KEY GENERATED BY DEFAULT AS IDENTITY (sequence name "dataset_versions_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"dataset_id" uuid NOT NULL,
	"number" integer NOT NULL,
	"hash" text NOT NULL,
	"splits" text NOT NULL,
	"origin" text NOT NULL,
	"bank" text,
	"repair_of" integer,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "dataset_versions_datasetId_number_unique" UNIQUE("dataset_id","number")
);
--> statement-breakpoint
CREATE TABLE "datasets" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"close_hold" boolean NOT NULL,
	"owner_id" uuid,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "datasets_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "answers" (
	"run_id" integer NOT NULL,
	"position" integer NOT NULL,
	"variant" integer NOT NULL,
	"state" text NOT NULL,
	"answer" text,
	"shots_used" integer,
	"reply" text,
	"metrics" text NOT NULL,
	"problem" text,
	CONSTRAINT "answers_run_id_position_variant_pk" PRIMARY KEY("run_id","position","variant")
);
--> statement-breakpoint
CREATE TABLE "run_outcomes" (
	"run_id" integer PRIMARY KEY NOT NULL,
	"right_or_wrong" boolean NOT NULL,
	"values" "bytea" NOT NULL,
	"passages" "bytea",
	"subject_names" text,
	"subject_places" "bytea"
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "runs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"evaluation_id" uuid NOT NULL,
	"model_id" uuid NOT NULL,
	"judge_id" uuid,
	"prompt_set_id" integer NOT NULL,
	"method" text NOT NULL,
	"chat" boolean NOT NULL,
	"method_reason" text NOT NULL,
	"profile" text NOT NULL,
	"identities" text NOT NULL,
	"sample_size" integer,
	"sample_positions" integer[],
	"status" text DEFAULT 'unfinished' NOT NULL,
	"problem" text,
	"total" integer NOT NULL,
	"done" integer DEFAULT 0 NOT NULL,
	"correct" integer DEFAULT 0 NOT NULL,
	"marked" integer DEFAULT 0 NOT NULL,
	"unanswered" integer DEFAULT 0 NOT NULL,
	"shortened" integer DEFAULT 0 NOT NULL,
	"answered_through" integer[],
	"asking_seconds" double precision DEFAULT 0 NOT NULL,
	"timed_answers" integer DEFAULT 0 NOT NULL,
	"summary" text,
	"finished_at" timestamp with time zone,
	CONSTRAINT "runs_evaluationId_modelId_promptSetId_unique" UNIQUE("evaluation_id","model_id","prompt_set_id")
);
--> statement-breakpoint
CREATE TABLE "file_chunks" (
	"file_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"data" "bytea" NOT NULL,
	CONSTRAINT "file_chunks_file_id_position_pk" PRIMARY KEY("file_id","position")
);
--> statement-breakpoint
CREATE TABLE "files" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"size" bigint,
	"owner_id" uuid,
	"kept" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "job_batches" (
	"job_id" uuid NOT NULL,
	"key" text NOT NULL,
	"resource" text,
	"ticket" integer DEFAULT 0 NOT NULL,
	"finished" boolean DEFAULT false NOT NULL,
	"pause_reason" text,
	"crashes" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "job_batches_job_id_key_pk" PRIMARY KEY("job_id","key")
);
--> statement-breakpoint
CREATE TABLE "jobs" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"kind" text NOT NULL,
	"input" text NOT NULL,
	"result" text,
	"status" text DEFAULT 'queued' NOT NULL,
	"attended" boolean NOT NULL,
	"stage" text DEFAULT 'Waiting for a worker' NOT NULL,
	"unit" text DEFAULT '' NOT NULL,
	"done" bigint DEFAULT 0 NOT NULL,
	"total" bigint,
	"message" text,
	"failure_code" text,
	"created_by" uuid,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"resumed_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "model_replicas" (
	"model_id" uuid NOT NULL,
	"server_id" uuid NOT NULL,
	"served_name" text NOT NULL,
	"profile" text NOT NULL,
	"displaced" boolean DEFAULT false NOT NULL,
	"problem" text,
	CONSTRAINT "model_replicas_model_id_server_id_pk" PRIMARY KEY("model_id","server_id")
);
--> statement-breakpoint
CREATE TABLE "models" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"kind" text NOT NULL,
	"parent_id" uuid,
	"billions" double precision,
	"licence" text,
	"owner_id" uuid,
	"reference" text NOT NULL,
	"hosting" text NOT NULL,
	"profile" text,
	"fingerprint" text,
	"displaced" boolean DEFAULT false NOT NULL,
	"probed_at" timestamp with time zone,
	"archived_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "models_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "servers" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"url" text NOT NULL,
	"encrypted_key" text,
	"proposed_at" timestamp with time zone,
	"clearance_asked_at" timestamp with time zone,
	"asked_by" text,
	"note" text,
	"cleared_at" timestamp with time zone,
	"cleared_by" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "servers_url_unique" UNIQUE("url")
);
--> statement-breakpoint
CREATE TABLE "review_decisions" (
	"dataset_id" uuid NOT NULL,
	"task_name" text NOT NULL,
	"row_id" integer NOT NULL,
	"seen" text NOT NULL,
	"action" text NOT NULL,
	"data" text,
	"why" text,
	"reviewer" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "review_decisions_dataset_id_task_name_row_id_pk" PRIMARY KEY("dataset_id","task_name","row_id")
);
--> statement-breakpoint
CREATE TABLE "review_queues" (
	"task_name" text PRIMARY KEY NOT NULL,
	"dataset_version_id" integer NOT NULL,
	"definition_hash" text NOT NULL,
	"run_ids" integer[] NOT NULL,
	"questions" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "review_suspects" (
	"task_name" text NOT NULL,
	"rank" integer NOT NULL,
	"position" integer NOT NULL,
	"kinds" text[] NOT NULL,
	"reasons" text NOT NULL,
	"votes" text NOT NULL,
	CONSTRAINT "review_suspects_task_name_rank_pk" PRIMARY KEY("task_name","rank")
);
--> statement-breakpoint
CREATE TABLE "settings" (
	"key" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "syntheses" (
	"id" uuid PRIMARY KEY NOT NULL,
	"name" text,
	"corpus_id" uuid NOT NULL,
	"types" text[] DEFAULT '{}' NOT NULL,
	"target" integer,
	"recipe" text NOT NULL,
	"generator" text,
	"judge" text,
	"chunk_count" integer NOT NULL,
	"done_through" integer DEFAULT 0 NOT NULL,
	"tally" text NOT NULL,
	"streak" text NOT NULL,
	"usage" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "syntheses_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "synthesis_orders" (
	"synthesis_id" uuid PRIMARY KEY NOT NULL,
	"chunk_ids" integer[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "synthetic_pairs" (
	"synthesis_id" uuid NOT NULL,
	"id" integer NOT NULL,
	"category" text NOT NULL,
	"chunk_id" integer NOT NULL,
	"document_id" integer NOT NULL,
	"state" text NOT NULL,
	"question" text,
	"answer" text,
	"edited_question" text,
	"edited_answer" text,
	"verdict" text,
	"rejections" text NOT NULL,
	CONSTRAINT "synthetic_pairs_synthesis_id_id_pk" PRIMARY KEY("synthesis_id","id")
);
--> statement-breakpoint
CREATE TABLE "prompt_prefixes" (
	"prompt_set_id" integer NOT NULL,
	"id" integer NOT NULL,
	"prefix" text NOT NULL,
	CONSTRAINT "prompt_prefixes_prompt_set_id_id_pk" PRIMARY KEY("prompt_set_id","id")
);
--> statement-breakpoint
CREATE TABLE "prompt_sets" (
	"id" integer PRIMARY KEY GENERATED BY DEFAULT AS IDENTITY (sequence name "prompt_sets_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"task_version_id" uuid NOT NULL,
	"shots" integer NOT NULL,
	"rotated" boolean NOT NULL,
	"retrieval" text,
	"retrieval_key" text DEFAULT '' NOT NULL,
	"size" integer NOT NULL,
	"subjects" text NOT NULL,
	"shape" text NOT NULL,
	CONSTRAINT "prompt_sets_rendering" UNIQUE("task_version_id","shots","rotated","retrieval_key")
);
--> statement-breakpoint
CREATE TABLE "questions" (
	"prompt_set_id" integer NOT NULL,
	"position" integer NOT NULL,
	"variant" integer NOT NULL,
	"prefix_id" integer NOT NULL,
	"subject" text,
	"text" text NOT NULL,
	"details" text NOT NULL,
	CONSTRAINT "questions_prompt_set_id_position_variant_pk" PRIMARY KEY("prompt_set_id","position","variant")
);
--> statement-breakpoint
CREATE TABLE "task_versions" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"task_name" text NOT NULL,
	"number" integer NOT NULL,
	"hash" text NOT NULL,
	"source" text NOT NULL,
	"definition" text NOT NULL,
	"dataset_version_id" integer NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "task_versions_taskName_number_unique" UNIQUE("task_name","number"),
	CONSTRAINT "task_versions_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "tasks" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"source" text NOT NULL,
	"dataset_id" uuid,
	"owner_id" uuid,
	"author_id" uuid,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "tasks_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "training_sets" (
	"id" uuid PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"kind" text NOT NULL,
	"recipe" text NOT NULL,
	"version_id" integer,
	"report" text,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "training_sets_name_unique" UNIQUE("name")
);
--> statement-breakpoint
ALTER TABLE "api_tokens" ADD CONSTRAINT "api_tokens_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "one_time_links" ADD CONSTRAINT "one_time_links_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "boards" ADD CONSTRAINT "boards_maker_id_users_id_fk" FOREIGN KEY ("maker_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "chat_columns" ADD CONSTRAINT "chat_columns_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "chat_columns" ADD CONSTRAINT "chat_columns_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "chat_prompt_sets" ADD CONSTRAINT "chat_prompt_sets_maker_id_users_id_fk" FOREIGN KEY ("maker_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "chat_replies" ADD CONSTRAINT "chat_replies_turn_id_chat_turns_id_fk" FOREIGN KEY ("turn_id") REFERENCES "public"."chat_turns"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "chat_replies" ADD CONSTRAINT "chat_replies_column_id_chat_columns_id_fk" FOREIGN KEY ("column_id") REFERENCES "public"."chat_columns"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "chat_turns" ADD CONSTRAINT "chat_turns_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "conversations" ADD CONSTRAINT "conversations_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "conversations" ADD CONSTRAINT "conversations_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "preference_pairs" ADD CONSTRAINT "preference_pairs_rejected_id_chat_replies_id_fk" FOREIGN KEY ("rejected_id") REFERENCES "public"."chat_replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "votes" ADD CONSTRAINT "votes_voter_id_users_id_fk" FOREIGN KEY ("voter_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corpora" ADD CONSTRAINT "corpora_created_by_users_id_fk" FOREIGN KEY ("created_by") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corpus_documents" ADD CONSTRAINT "corpus_documents_corpus_id_corpora_id_fk" FOREIGN KEY ("corpus_id") REFERENCES "public"."corpora"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corpus_sources" ADD CONSTRAINT "corpus_sources_corpus_id_corpora_id_fk" FOREIGN KEY ("corpus_id") REFERENCES "public"."corpora"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corpus_texts" ADD CONSTRAINT "corpus_texts_document_id_corpus_documents_id_fk" FOREIGN KEY ("document_id") REFERENCES "public"."corpus_documents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dataset_grants" ADD CONSTRAINT "dataset_grants_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dataset_grants" ADD CONSTRAINT "dataset_grants_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dataset_versions" ADD CONSTRAINT "dataset_versions_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "datasets" ADD CONSTRAINT "datasets_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_outcomes" ADD CONSTRAINT "run_outcomes_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_evaluation_id_jobs_id_fk" FOREIGN KEY ("evaluation_id") REFERENCES "public"."jobs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_judge_id_models_id_fk" FOREIGN KEY ("judge_id") REFERENCES "public"."models"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_prompt_set_id_prompt_sets_id_fk" FOREIGN KEY ("prompt_set_id") REFERENCES "public"."prompt_sets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "file_chunks" ADD CONSTRAINT "file_chunks_file_id_files_id_fk" FOREIGN KEY ("file_id") REFERENCES "public"."files"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "files" ADD CONSTRAINT "files_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "job_batches" ADD CONSTRAINT "job_batches_job_id_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_created_by_users_id_fk" FOREIGN KEY ("created_by") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_replicas" ADD CONSTRAINT "model_replicas_model_id_models_id_fk" FOREIGN KEY ("model_id") REFERENCES "public"."models"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_replicas" ADD CONSTRAINT "model_replicas_server_id_servers_id_fk" FOREIGN KEY ("server_id") REFERENCES "public"."servers"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "models" ADD CONSTRAINT "models_parent_id_models_id_fk" FOREIGN KEY ("parent_id") REFERENCES "public"."models"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "models" ADD CONSTRAINT "models_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "review_decisions" ADD CONSTRAINT "review_decisions_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "review_queues" ADD CONSTRAINT "review_queues_dataset_version_id_dataset_versions_id_fk" FOREIGN KEY ("dataset_version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "review_suspects" ADD CONSTRAINT "review_suspects_task_name_review_queues_task_name_fk" FOREIGN KEY ("task_name") REFERENCES "public"."review_queues"("task_name") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "syntheses" ADD CONSTRAINT "syntheses_id_jobs_id_fk" FOREIGN KEY ("id") REFERENCES "public"."jobs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "syntheses" ADD CONSTRAINT "syntheses_corpus_id_corpora_id_fk" FOREIGN KEY ("corpus_id") REFERENCES "public"."corpora"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "synthesis_orders" ADD CONSTRAINT "synthesis_orders_synthesis_id_syntheses_id_fk" FOREIGN KEY ("synthesis_id") REFERENCES "public"."syntheses"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "synthetic_pairs" ADD CONSTRAINT "synthetic_pairs_synthesis_id_syntheses_id_fk" FOREIGN KEY ("synthesis_id") REFERENCES "public"."syntheses"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "prompt_sets" ADD CONSTRAINT "prompt_sets_task_version_id_task_versions_id_fk" FOREIGN KEY ("task_version_id") REFERENCES "public"."task_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_versions" ADD CONSTRAINT "task_versions_dataset_version_id_dataset_versions_id_fk" FOREIGN KEY ("dataset_version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tasks" ADD CONSTRAINT "tasks_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tasks" ADD CONSTRAINT "tasks_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tasks" ADD CONSTRAINT "tasks_author_id_users_id_fk" FOREIGN KEY ("author_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_sets" ADD CONSTRAINT "training_sets_id_jobs_id_fk" FOREIGN KEY ("id") REFERENCES "public"."jobs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "training_sets" ADD CONSTRAINT "training_sets_version_id_dataset_versions_id_fk" FOREIGN KEY ("version_id") REFERENCES "public"."dataset_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "sessions_user_id_index" ON "sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "audit_log_object_id_id_index" ON "audit_log" USING btree ("object_id","id");--> statement-breakpoint
CREATE INDEX "chat_replies_column_id_index" ON "chat_replies" USING btree ("column_id");--> statement-breakpoint
CREATE INDEX "conversations_owner_id_created_at_index" ON "conversations" USING btree ("owner_id","created_at");--> statement-breakpoint
CREATE INDEX "corpus_chunks_corpus_id_id_index" ON "corpus_chunks" USING btree ("corpus_id","id");--> statement-breakpoint
CREATE INDEX "corpus_chunks_document_id_index" ON "corpus_chunks" USING btree ("document_id");--> statement-breakpoint
CREATE INDEX "corpus_chunks_search_index" ON "corpus_chunks" USING gin ("search");--> statement-breakpoint
CREATE INDEX "runs_prompt_set_id_model_id_index" ON "runs" USING btree ("prompt_set_id","model_id");--> statement-breakpoint
CREATE INDEX "jobs_status_index" ON "jobs" USING btree ("status");--> statement-breakpoint
CREATE INDEX "jobs_kind_created_at_index" ON "jobs" USING btree ("kind","created_at");--> statement-breakpoint
CREATE INDEX "review_suspects_task_name_position_index" ON "review_suspects" USING btree ("task_name","position");--> statement-breakpoint
CREATE INDEX "synthetic_pairs_synthesis_id_state_id_category_index" ON "synthetic_pairs" USING btree ("synthesis_id","state","id","category");--> statement-breakpoint
CREATE INDEX "questions_by_prefix" ON "questions" USING btree ("prompt_set_id","prefix_id","position","variant");