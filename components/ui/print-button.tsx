"use client";

import { Printer } from "lucide-react";
import { Button } from "./button";

export function PrintButton() {
  return (
    <Button variant="secondary" icon={<Printer />} onClick={() => window.print()}>
      Print
    </Button>
  );
}
