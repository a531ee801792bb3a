"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CheckboxField, SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { type FilterRules, MOST_TOPICS, topicSettings } from "@/lib/core/curation/recipe";
import { ARMY_SEED_TOPICS, readSeedTopics, writeSeedTopics } from "@/lib/core/curation/seed-topics";

export interface ServerChoice {
  id: string;
  url: string;
}

const usual = topicSettings.parse({});

export function readTopicSettings(form: FormData) {
  const serverId = String(form.get("server") ?? "");
  return {
    filters: {
      blanks: form.has("blanks"),
      nonAscii: form.get("nonAscii") as FilterRules["nonAscii"],
      duplicates: form.has("duplicates"),
    },
    seedTopics: readSeedTopics(String(form.get("seedTopics"))),
    maxTopics: Number(form.get("maxTopics")),
    seed: Number(form.get("seed")),
    embeddings: serverId ? { serverId, model: String(form.get("embeddings.model")).trim() } : undefined,
  };
}

export function FilterFields() {
  return (
    <>
      <CheckboxField
        name="blanks"
        label="Drop blanks"
        hint="Ten or more underscores in a row."
        defaultChecked
      />
      <CheckboxField
        name="duplicates"
        label="Drop duplicates"
        hint="Whatever their case and spacing."
        defaultChecked
      />
      <SelectField label="Records that are not ASCII" name="nonAscii" defaultValue={usual.filters.nonAscii}>
        <option value="fold">Drop, after folding quotes and dashes</option>
        <option value="drop">Drop, as in the paper</option>
        <option value="keep">Keep</option>
      </SelectField>
    </>
  );
}

export function TopicFields({ servers, closeHold }: { servers: ServerChoice[]; closeHold: boolean }) {
  const [keywords, setKeywords] = useState("");
  const [server, setServer] = useState("");
  return (
    <>
      <TextAreaField
        label="Seed keywords"
        name="seedTopics"
        hint="Optional. One topic a line, with commas between its keywords."
        value={keywords}
        onChange={({ target }) => setKeywords(target.value)}
      />
      <Button
        type="button"
        variant="secondary"
        onClick={() => setKeywords(writeSeedTopics(ARMY_SEED_TOPICS))}
      >
        Use the paper's eight Army topics
      </Button>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Most topics"
          name="maxTopics"
          type="number"
          min={2}
          max={MOST_TOPICS}
          required
          defaultValue={usual.maxTopics}
          hint="The outliers count as one."
        />
        <TextField
          label="Random seed"
          name="seed"
          type="number"
          min={0}
          required
          defaultValue={usual.seed}
          hint="The same seed gives the same result."
        />
      </div>
      <SelectField
        label="Embeddings"
        name="server"
        value={server}
        onChange={({ target }) => setServer(target.value)}
        hint={`Any ${closeHold ? "cleared" : "registered"} server with an embedding model can be chosen.`}
      >
        <option value="">Built in: all-MiniLM-L6-v2</option>
        {servers.map(({ id, url }) => (
          <option key={id} value={id}>
            {url}
          </option>
        ))}
      </SelectField>
      {server && (
        <TextField
          label="Embedding model"
          name="embeddings.model"
          required
          hint="As the server names it. The paper used sentence-transformers/all-mpnet-base-v2."
        />
      )}
    </>
  );
}
