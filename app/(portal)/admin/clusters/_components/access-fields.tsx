"use client";

import { useState } from "react";
import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, TextAreaField, TextField } from "@/components/ui/field";
import type { ClusterDefinition } from "@/lib/features/clusters/schemas";

const WAYS = {
  key: ["With a key of MilBench's own", "It is stored encrypted, and never shown."],
  site: ["With this host's SSH configuration", "For Kerberos, certificates or a second factor."],
  none: ["No SSH", "Trainers download each job as a bundle, and submit it by hand."],
} as const;

const ROW = "grid gap-4 sm:grid-cols-[2fr_1fr_1.5fr]";

export function AccessFields({ given, hasKey }: { given: ClusterDefinition; hasKey: boolean }) {
  const [access, setAccess] = useState(given.access);
  const usual = access === "site" ? "As configured" : "22";
  return (
    <Card title="Sign-in">
      <div className="space-y-4">
        <TextField
          label="Name"
          name="name"
          required
          defaultValue={given.name}
          hint="Trainers see this, and no address."
        />
        <FieldGroup label="How MilBench signs in" name="access">
          {(["key", "site", "none"] as const).map((way) => (
            <CheckboxField
              key={way}
              type="radio"
              name="access"
              value={way}
              label={WAYS[way][0]}
              hint={WAYS[way][1]}
              checked={access === way}
              onChange={() => setAccess(way)}
            />
          ))}
        </FieldGroup>
        <fieldset hidden={access === "none"} disabled={access === "none"} className="min-w-0 space-y-4">
          <div className={ROW}>
            <TextField
              label="Host"
              name="host"
              required
              defaultValue={given.host}
              placeholder="login.hpc.example"
            />
            <TextField
              label="Port"
              name="port"
              type="number"
              defaultValue={given.port ?? ""}
              placeholder={usual}
            />
            <TextField label="User" name="user" required={access === "key"} defaultValue={given.user} />
          </div>
          <div className={ROW}>
            <TextField label="Jump host" name="jumpHost" defaultValue={given.jumpHost} placeholder="None" />
            <TextField
              label="Jump port"
              name="jumpPort"
              type="number"
              defaultValue={given.jumpPort ?? ""}
              placeholder={usual}
            />
            <TextField
              label="Jump user"
              name="jumpUser"
              defaultValue={given.jumpUser}
              placeholder="The same"
            />
          </div>
          {access === "key" && (
            <TextAreaField
              label="Private key"
              name="privateKey"
              mono
              rows={2}
              autoComplete="off"
              hint={
                hasKey ? "Leave it empty to keep the stored key." : "Leave it empty, and MilBench makes one."
              }
            />
          )}
        </fieldset>
      </div>
    </Card>
  );
}
