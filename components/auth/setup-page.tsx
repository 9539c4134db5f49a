"use client";

import { type ReactNode, useEffect, useState } from "react";
import { t } from "@/components/text";
import { Field } from "@/components/ui/field";
import { AuthForm } from "./auth-form";

export function SetupPage(): ReactNode {
  const [code, setCode] = useState("");
  useEffect(() => setCode(location.hash.slice(1)), []);

  return (
    <AuthForm needsSetup title={t.auth.setupTitle} body={t.auth.setupBody} endpoint="/api/setup" submit={t.auth.create}>
      <Field label={t.auth.name} name="name" autoComplete="name" maxLength={100} required autoFocus />
      <Field label={t.auth.email} name="email" type="email" autoComplete="username" required />
      <Field
        label={t.auth.password}
        hint={t.auth.passwordHint}
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={8}
        required
      />
      <Field
        label={t.auth.code}
        hint={t.auth.codeHint}
        name="code"
        autoComplete="off"
        value={code}
        onChange={(event) => setCode(event.target.value.replace(/^.*#/, "").trim())}
        required
      />
    </AuthForm>
  );
}
