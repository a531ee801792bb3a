import { CheckboxField, FieldGroup } from "@/components/ui/field";
import { ROLES, type Role } from "@/lib/core/access/permissions";

const PURPOSES: Record<Role, string> = {
  leader: "Views the leaderboards shared with them; never questions",
  tester: "Tries models; no scores and no questions",
  evaluator: "Manages tasks, datasets and boards; runs and audits evaluations",
  trainer: "Evaluates their own models; never close-hold questions",
  admin: "Manages users, servers and settings; reads the audit log",
};

export const chosenRoles = (form: FormData, name = "roles"): Role[] =>
  ROLES.filter((role) => form.getAll(name).includes(role));

export function RoleChoices({
  offered = ROLES,
  chosen = [],
}: {
  offered?: readonly Role[];
  chosen?: readonly Role[];
}) {
  return (
    <FieldGroup label="Roles" name="roles">
      {offered.map((role) => (
        <CheckboxField
          key={role}
          name="roles"
          value={role}
          label={role}
          hint={PURPOSES[role]}
          defaultChecked={chosen.includes(role)}
        />
      ))}
    </FieldGroup>
  );
}
